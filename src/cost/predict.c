/* The model: from a device's measurements and a workload to a time. docs/profiling.md gives it in words. */
#include "base/answer.h"
#include "base/numbers.h"
#include "cost/curve.h"

#include <string.h>

/* The search for a break-even size steps by this factor, over this range of scales. */
#define SCALE_STEP 1.02
#define SCALE_RANGE 1e12

const char *ferry_strategy_name(ferry_strategy strategy)
{
    static const char *const names[] = {"fastest", "pageable", "pinned", "mapped", "pipelined", "resident"};
    return (size_t)strategy < COUNT_OF(names) ? names[strategy] : "unknown";
}

const char *ferry_bottleneck_name(ferry_bottleneck bottleneck)
{
    static const char *const names[] = {"latency", "upload", "download", "device memory", "arithmetic", "kernel"};
    return (size_t)bottleneck < COUNT_OF(names) ? names[bottleneck] : "unknown";
}

static ferry_predict_options scaled(ferry_predict_options work, double scale)
{
    work.upload_bytes *= scale;
    work.download_bytes *= scale;
    work.traffic_bytes *= scale;
    work.flops *= scale;
    work.threads *= scale;
    work.kernel_seconds *= scale;
    work.cpu_seconds *= scale;
    return work;
}

static double moved_bytes(const ferry_predict_options *work)
{
    return work->upload_bytes + work->download_bytes;
}

/* The share of the moved bytes that can overlap with a transfer in the other direction. */
static double two_way_share(const ferry_predict_options *work)
{
    return moved_bytes(work) > 0 ? 2 * lesser(work->upload_bytes, work->download_bytes) / moved_bytes(work) : 0;
}

static double arithmetic_seconds(const ferry_measurements *device, const ferry_predict_options *work)
{
    const double at_peak = work->flops / device->f32_rate;
    const double on_its_threads =
        work->threads > 0 ? work->flops / work->threads * ferry_curve_seconds(&device->arithmetic, work->threads) : 0;
    return greater(at_peak, on_its_threads) * (work->uses_f64 ? device->f32_rate / device->f64_rate : 1);
}

/* One launch among many that are queued, beyond what an empty one takes. */
typedef struct {
    double seconds;
    ferry_bottleneck cause;
} kernel_cost;

static kernel_cost kernel_on_device(const ferry_measurements *device, const ferry_predict_options *work)
{
    if (work->kernel_seconds > 0)
        return (kernel_cost){work->kernel_seconds, FERRY_BOUND_BY_KERNEL};
    const double memory = ferry_curve_seconds(&device->device_memory, work->traffic_bytes) - device->launch_seconds;
    const double arithmetic = arithmetic_seconds(device, work);
    return memory > arithmetic ? (kernel_cost){memory, FERRY_BOUND_BY_MEMORY}
                               : (kernel_cost){arithmetic, FERRY_BOUND_BY_ARITHMETIC};
}

/* For one direction's copies: adds their fixed costs to `*latency`, and returns the rest. */
static double copy_seconds(const ferry_curve *curve, double bytes, double arrays, double *latency)
{
    if (bytes == 0)
        return 0;
    const double whole = arrays * ferry_curve_seconds(curve, bytes / arrays);
    const double fixed = lesser(whole, arrays * curve->seconds[0]);
    *latency += fixed;
    return whole - fixed;
}

/* The host queues the next launch while a GPU runs this one, which hides about half of a launch's cost. The curve of
 * device memory is of queued launches, and has that in it. */
static double queued_launch_seconds(const ferry_measurements *device, kernel_cost kernel)
{
    const bool overlaps = !device->copies_use_compute_units && kernel.cause != FERRY_BOUND_BY_MEMORY;
    return device->launch_seconds - (overlaps ? lesser(kernel.seconds, device->launch_seconds / 2) : 0);
}

/* An upload, `launches` kernels, a download and a wait, one after the other. */
static ferry_prediction sequential(const ferry_measurements *device, const ferry_predict_options *work, bool pinned,
                                   double launches)
{
    const kernel_cost kernel = kernel_on_device(device, work);
    ferry_prediction cost = {
        .bottleneck = kernel.cause,
        .latency_seconds = device->round_trip_seconds + (launches - 1) * queued_launch_seconds(device, kernel),
        .kernel_seconds = launches * kernel.seconds,
    };
    cost.upload_seconds = copy_seconds(pinned ? &device->pinned_up : &device->pageable_up, work->upload_bytes,
                                       work->upload_arrays, &cost.latency_seconds);
    cost.download_seconds = copy_seconds(pinned ? &device->pinned_down : &device->pageable_down, work->download_bytes,
                                         work->download_arrays, &cost.latency_seconds);
    cost.seconds = cost.latency_seconds + cost.upload_seconds + cost.kernel_seconds + cost.download_seconds;
    return cost;
}

static void share_bus_time(ferry_prediction *cost, const ferry_predict_options *work, double seconds)
{
    cost->upload_seconds = seconds * work->upload_bytes / moved_bytes(work);
    cost->download_seconds = seconds - cost->upload_seconds;
}

/* All of the kernel's traffic crosses the bus, while it computes. */
static ferry_prediction mapped(const ferry_measurements *device, const ferry_predict_options *work)
{
    /* A CPU has no bus: mapped memory is its own. */
    if (device->copies_use_compute_units) {
        ferry_predict_options in_place = *work;
        in_place.upload_bytes = in_place.download_bytes = 0;
        return sequential(device, &in_place, false, 1);
    }
    const ferry_curve *one_way =
        work->upload_bytes > work->download_bytes ? &device->mapped_read : &device->mapped_write;
    const double both = two_way_share(work);
    const double bus = both * ferry_curve_seconds(&device->mapped_both, work->traffic_bytes) +
                       (1 - both) * ferry_curve_seconds(one_way, work->traffic_bytes);
    const kernel_cost kernel = work->kernel_seconds > 0
                                   ? kernel_on_device(device, work)
                                   : (kernel_cost){arithmetic_seconds(device, work), FERRY_BOUND_BY_ARITHMETIC};
    ferry_prediction cost = {
        .bottleneck = kernel.cause,
        .latency_seconds = device->round_trip_seconds,
        .kernel_seconds = kernel.seconds,
    };
    share_bus_time(&cost, work, bus);
    /* The thread whose data comes last has nothing left to overlap with. */
    const double last_thread = work->threads > 0 ? work->flops / work->threads * device->arithmetic.seconds[0] : 0;
    cost.seconds = cost.latency_seconds + greater(bus + lesser(last_thread, kernel.seconds), kernel.seconds);
    return cost;
}

/* The slowest stage runs throughout. Each other stage adds the time of one chunk, at the start or the end. */
static ferry_prediction pipelined(const ferry_measurements *device, const ferry_predict_options *work)
{
    const double chunks = greater(1, moved_bytes(work) / device->chunk_bytes);
    const ferry_predict_options part = scaled(*work, 1 / chunks);
    ferry_prediction cost = sequential(device, &part, true, 1);
    const double kernel = cost.kernel_seconds;

    const ferry_curve *one_way = work->upload_bytes > work->download_bytes ? &device->pinned_up : &device->pinned_down;
    const double both = two_way_share(work);
    /* The curves are of one array each way. */
    const double more_copies = (work->upload_arrays - 1) * device->pinned_up.seconds[0] +
                               (work->download_arrays - 1) * device->pinned_down.seconds[0];
    const double bus =
        more_copies + both * ferry_curve_seconds(&device->pipeline, moved_bytes(work)) +
        (1 - both) * (device->round_trip_seconds + chunks * ferry_curve_seconds(one_way, moved_bytes(&part)));
    const double kernel_bound = cost.seconds + (chunks - 1) * (kernel + device->launch_seconds);

    cost.kernel_seconds = chunks * kernel;
    cost.seconds = device->copies_use_compute_units ? bus + cost.kernel_seconds : greater(bus + kernel, kernel_bound);
    share_bus_time(&cost, work, greater(0, bus - cost.latency_seconds));
    return cost;
}

static ferry_prediction repeated(ferry_prediction cost, double times)
{
    cost.seconds *= times;
    cost.latency_seconds *= times;
    cost.upload_seconds *= times;
    cost.kernel_seconds *= times;
    cost.download_seconds *= times;
    return cost;
}

static ferry_prediction times_of(const ferry_measurements *device, const ferry_predict_options *work)
{
    const bool moves = moved_bytes(work) > 0;
    if (work->strategy == FERRY_STRATEGY_RESIDENT)
        return sequential(device, work, false, work->reuse);
    if (work->strategy == FERRY_STRATEGY_MAPPED && moves)
        return repeated(mapped(device, work), work->reuse);
    if (work->strategy == FERRY_STRATEGY_PIPELINED && moves)
        return repeated(pipelined(device, work), work->reuse);
    return repeated(sequential(device, work, work->strategy == FERRY_STRATEGY_PINNED, 1), work->reuse);
}

/* The two directions share one bus, so their sum is compared with the kernel's time. */
static ferry_bottleneck bottleneck_of(const ferry_prediction *cost)
{
    const double bus = cost->upload_seconds + cost->download_seconds;
    if (cost->latency_seconds >= greater(bus, cost->kernel_seconds))
        return FERRY_BOUND_BY_LATENCY;
    if (cost->kernel_seconds >= bus)
        return cost->bottleneck;
    return cost->upload_seconds >= cost->download_seconds ? FERRY_BOUND_BY_UPLOAD : FERRY_BOUND_BY_DOWNLOAD;
}

static ferry_prediction predict(const ferry_measurements *device, const ferry_predict_options *work)
{
    const bool streams = work->strategy == FERRY_STRATEGY_MAPPED || work->strategy == FERRY_STRATEGY_PIPELINED;
    /* The same array may go up and come down. */
    const double least_memory = greater(work->upload_bytes, work->download_bytes);
    ferry_prediction cost = times_of(device, work);
    cost.strategy = work->strategy;
    cost.bottleneck = bottleneck_of(&cost);
    cost.fits = streams || least_memory <= device->memory_bytes;
    cost.setup_seconds =
        streams || work->strategy == FERRY_STRATEGY_PINNED ? moved_bytes(work) / device->pinning_rate : 0;
    cost.speedup = work->reuse * work->cpu_seconds / cost.seconds;
    return cost;
}

static bool pays_at(const ferry_measurements *device, const ferry_predict_options *work, double scale)
{
    const ferry_predict_options resized = scaled(*work, scale);
    const ferry_prediction cost = predict(device, &resized);
    return cost.fits && cost.speedup > 1;
}

/* Caches bend the curves, so an offload may pay in several ranges of sizes. This is the start of the one that holds the
 * given size, or else of the next one up. */
static double break_even_scale(const ferry_measurements *device, const ferry_predict_options *work)
{
    double scale = 1;
    while (!pays_at(device, work, scale)) {
        scale *= SCALE_STEP;
        if (scale > SCALE_RANGE)
            return 0;
    }
    while (scale > 1 / SCALE_RANGE && pays_at(device, work, scale / SCALE_STEP))
        scale /= SCALE_STEP;
    return scale;
}

/* Every strategy's time is linear in the reuse. */
static double break_even_reuse(const ferry_measurements *device, ferry_predict_options work)
{
    work.reuse = 1;
    const ferry_prediction first = predict(device, &work);
    if (!first.fits || first.speedup > 1)
        return first.fits ? 1 : 0;
    work.reuse = 2;
    const double each = predict(device, &work).seconds - first.seconds;
    const double uses = (first.seconds - each) / (work.cpu_seconds - each);
    return work.cpu_seconds > each && uses < 0x1p53 ? (double)((uint64_t)uses + 1) : 0;
}

/* In a tie the earlier strategy wins, because it is simpler to write. */
static ferry_strategy fastest(const ferry_measurements *device, ferry_predict_options work)
{
    ferry_prediction best = {0};
    for (work.strategy = FERRY_STRATEGY_PAGEABLE; work.strategy <= FERRY_STRATEGY_RESIDENT; work.strategy++) {
        const ferry_prediction cost = predict(device, &work);
        if (cost.fits && (!best.fits || cost.seconds < best.seconds))
            best = cost;
    }
    return best.strategy;
}

static ferry_status check_workload(ferry_site site, const ferry_measurements *device, const ferry_predict_options *work)
{
    const struct {
        const char *name;
        double value;
    } amounts[] = {
        {"upload_bytes", work->upload_bytes},
        {"download_bytes", work->download_bytes},
        {"upload_arrays", work->upload_arrays},
        {"download_arrays", work->download_arrays},
        {"traffic_bytes", work->traffic_bytes},
        {"flops", work->flops},
        {"threads", work->threads},
        {"kernel_seconds", work->kernel_seconds},
        {"reuse", work->reuse},
        {"cpu_seconds", work->cpu_seconds},
    };
    for (size_t i = 0; i < COUNT_OF(amounts); i++) {
        if (!is_finite_and_not_negative(amounts[i].value) || amounts[i].value > 1e30)
            return ferry_set_error_at(site, FERRY_ERR_INVALID, ".%s is %g. Give a number from 0 to 1e30.",
                                      amounts[i].name, amounts[i].value);
    }
    if (work->reuse > 0 && work->reuse < 1)
        return ferry_set_error_at(site, FERRY_ERR_INVALID, ".reuse is %g, but the data is used at least once.",
                                  work->reuse);
    if ((size_t)work->strategy > FERRY_STRATEGY_RESIDENT)
        return ferry_set_error_at(site, FERRY_ERR_INVALID, "%d is not a ferry_strategy", (int)work->strategy);
    if (work->uses_f64 && device->f64_rate == 0)
        return ferry_set_error_at(site, FERRY_ERR_UNSUPPORTED, "the device has no double precision");
    return FERRY_OK;
}

ferry_status ferry_predict_at(ferry_site site, const ferry_measurements *measured, ferry_prediction *prediction,
                              size_t struct_size, const ferry_predict_options *workload)
{
    if (!measured || !prediction)
        return ferry_set_error_at(site, FERRY_ERR_INVALID, "the %s is NULL",
                                  measured ? "pointer for the prediction" : "pointer to the measurements");
    ferry_measurements device = {0};
    memcpy(&device, measured, smaller(measured->struct_size, sizeof device));
    const char *invalid = measurements_find_invalid(&device);
    if (invalid)
        return ferry_set_error_at(site, FERRY_ERR_INVALID,
                                  "the measurements have no valid %s. Fill them with ferry_measure, and check that it "
                                  "succeeds.",
                                  device.struct_size > 0 ? invalid : "struct_size");
    ferry_predict_options work;
    if (ferry_read_options_at(site, &work, sizeof work, workload) != FERRY_OK ||
        check_workload(site, &device, &work) != FERRY_OK)
        return ferry_last_status();

    work.reuse = greater(work.reuse, 1);
    work.upload_arrays = greater(work.upload_arrays, 1);
    work.download_arrays = greater(work.download_arrays, 1);
    if (work.traffic_bytes == 0)
        work.traffic_bytes = moved_bytes(&work);
    if (work.strategy == FERRY_STRATEGY_FASTEST)
        work.strategy = fastest(&device, work);
    ferry_prediction cost = predict(&device, &work);
    if (work.cpu_seconds > 0) {
        cost.break_even_scale = break_even_scale(&device, &work);
        cost.break_even_reuse = break_even_reuse(&device, work);
    }
    answer_store(prediction, struct_size, &cost, sizeof cost);
    return FERRY_OK;
}

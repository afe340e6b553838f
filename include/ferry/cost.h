/* A cost model, to learn whether an offload pays before you write it: measure the device once, then predict.
 *
 *     ferry_measurements device;
 *     ferry_prediction best;
 *     ferry_measure(gpu, &device);
 *     ferry_predict(&device, &best, .upload_bytes = 8e8, .download_bytes = 4e8, .flops = 2e8, .cpu_seconds = 0.05);
 *
 * Times are in seconds and rates are per second. */
#ifndef FERRY_COST_H
#define FERRY_COST_H

#include <ferry/base.h>

/* The most points in a ferry_curve. */
#define FERRY_CURVE_POINTS 24

/* Time as a function of size, at ascending sizes. It is linear between the points, constant below the first, and
 * continues at the last point's rate. */
typedef struct ferry_curve {
    size_t count;
    double sizes[FERRY_CURVE_POINTS];
    double seconds[FERRY_CURVE_POINTS];
} ferry_curve;

/* The curve's time at any size. 0 for a curve without points. */
FERRY_API double ferry_curve_seconds(const ferry_curve *curve, double size);

/* A device's measured speeds. It is plain data: a program may store it, or fill one in for a device that it does not
 * have. */
typedef struct ferry_measurements {
    size_t struct_size;
    bool from_cache;
    bool copies_use_compute_units; /* as on a CPU, where a copy cannot hide behind a kernel */
    double memory_bytes;           /* the device's budget */
    double launch_seconds;         /* each of many queued launches */
    double round_trip_seconds;     /* one launch and a wait */
    double f32_rate;               /* a multiply-add counts as two operations */
    double f64_rate;               /* 0 without double precision */
    double pinning_rate;           /* bytes of new pinned or mapped memory */
    double chunk_bytes;            /* one chunk of a pipeline, both directions together */

    /* By bytes: what one copy adds to a launch and a wait. */
    ferry_curve pageable_up, pageable_down, pinned_up, pinned_down;
    /* By bytes read and written: what moving them adds to a kernel and a wait. */
    ferry_curve mapped_read, mapped_write, mapped_both;
    /* By bytes read and written: each of many queued launches that only move data. */
    ferry_curve device_memory;
    /* By bytes up and down, in equal parts: a whole pipeline over pinned memory, with a kernel that does nothing. */
    ferry_curve pipeline;
    /* By threads: one operation on floats in each. */
    ferry_curve arithmetic;
} ferry_measurements;

typedef struct ferry_measure_options {
    size_t struct_size;
    bool fresh; /* measure even if the disk cache has measurements, and replace them */
    /* The largest array to measure: at least 64 KiB, by default 256 MiB, and never over an eighth of the budget. */
    size_t largest_bytes;
} ferry_measure_options;

/* Loads the device's measurements from the disk cache, or takes a few seconds to make them and stores them if it can.
 * Measure while the device and the host are idle. It allocates two arrays each of ordinary, pinned, mapped and device
 * memory, and ends with ferry_trim. */
FERRY_API ferry_status ferry_measure_at(ferry_site site, ferry_device *device, ferry_measurements *measured,
                                        size_t struct_size, const ferry_measure_options *options);
#define ferry_measure(device, measured) ferry_measure_with(device, measured, .fresh = false)
#define ferry_measure_with(device, measured, ...)                              \
    ferry_measure_at(FERRY_HERE, device, measured, sizeof(ferry_measurements), \
                     FERRY_OPTIONS(ferry_measure_options, __VA_ARGS__))

/* How an offload moves its data. All but FERRY_STRATEGY_RESIDENT move it, and wait, for every use. */
typedef enum ferry_strategy {
    FERRY_STRATEGY_FASTEST,   /* in a workload: whichever of the others takes the least time */
    FERRY_STRATEGY_PAGEABLE,  /* copy from ordinary memory, launch, copy back */
    FERRY_STRATEGY_PINNED,    /* the same from pinned memory */
    FERRY_STRATEGY_MAPPED,    /* the kernel works on mapped memory */
    FERRY_STRATEGY_PIPELINED, /* ferry_pipeline over pinned memory */
    FERRY_STRATEGY_RESIDENT   /* copy from ordinary memory once, queue every use, copy back once */
} ferry_strategy;

/* What takes the largest part of the predicted time. */
typedef enum ferry_bottleneck {
    FERRY_BOUND_BY_LATENCY, /* the fixed costs of launches, copies and waits */
    FERRY_BOUND_BY_UPLOAD,
    FERRY_BOUND_BY_DOWNLOAD,
    FERRY_BOUND_BY_MEMORY, /* the bandwidth of device memory */
    FERRY_BOUND_BY_ARITHMETIC,
    FERRY_BOUND_BY_KERNEL /* its time was given, so its cause is unknown */
} ferry_bottleneck;

/* Such as "pinned" and "upload". */
FERRY_API const char *ferry_strategy_name(ferry_strategy strategy);
FERRY_API const char *ferry_bottleneck_name(ferry_bottleneck bottleneck);

/* One use of a kernel. Without `kernel_seconds` it is taken to run at the device's measured peak, which is the best
 * case: an offload that does not pay then never will. */
typedef struct ferry_predict_options {
    size_t struct_size;
    ferry_strategy strategy;
    double upload_bytes;
    double download_bytes;
    double upload_arrays; /* the copies that those bytes are split among, each with its own latency; by default 1 */
    double download_arrays;
    double traffic_bytes; /* that the kernel reads and writes; by default the sum of those two */
    double flops;
    bool uses_f64;
    double threads;        /* in its grid; by default enough to fill the device */
    double kernel_seconds; /* its measured time on device memory, in place of an estimate from the four above */
    double reuse;          /* the uses of the same data; by default 1 */
    double cpu_seconds;    /* for one use without the device; needed for the speed-up and the break-even points */
} ferry_predict_options;

/* What ferry_predict expects of one strategy. */
typedef struct ferry_prediction {
    ferry_strategy strategy;
    ferry_bottleneck bottleneck;
    bool fits;      /* false if it needs more memory than the device has, and the times are then hypothetical */
    double seconds; /* for all uses */
    /* The parts of that. They add up to more where they overlap. */
    double latency_seconds, upload_seconds, kernel_seconds, download_seconds;
    double setup_seconds; /* to allocate its pinned or mapped memory, once; not a part of `seconds` */

    double speedup; /* over the CPU */
    /* Where it starts to beat the CPU; 0 if it never does. The scale multiplies the bytes, work, threads and times
     * alike, at the given reuse: under 1 it pays already. The reuse is at the given size. */
    double break_even_scale;
    double break_even_reuse;
} ferry_prediction;

/* Predicts an offload's time from the measurements, without using a device. Fails for an amount that is negative or not
 * finite, and with FERRY_ERR_UNSUPPORTED for double precision that the device lacks. */
FERRY_API ferry_status ferry_predict_at(ferry_site site, const ferry_measurements *measured,
                                        ferry_prediction *prediction, size_t struct_size,
                                        const ferry_predict_options *workload);
#define ferry_predict(measured, prediction, ...)                                 \
    ferry_predict_at(FERRY_HERE, measured, prediction, sizeof(ferry_prediction), \
                     FERRY_OPTIONS(ferry_predict_options, __VA_ARGS__))

#endif

#include "property/machine.h"

#include "base/numbers.h"
#include "property/model.h"

#include <stdlib.h>
#include <string.h>

enum {
    PAGE = 4096
};

static ferry_status made(const void *handle)
{
    return handle ? FERRY_OK : ferry_last_status();
}

static ferry_status give_hints(const machine *target, unsigned array)
{
    const uint64_t choice = (target->seed / 8 + array) % 8;
    if (array_plans[array].kind < FERRY_MEM_MANAGED || choice > 3)
        return FERRY_OK;
    return ferry_hint(target->arrays[array], .read_mostly = choice == 0, .accessed_across_bus = choice == 3,
                      .preferred = (ferry_side)(choice % 3));
}

/* Memory of the test's own is there already. */
static ferry_status allocate(machine *target, unsigned array)
{
    const array_plan plan = array_plans[array];
    ferry_device *owner = target->devices[plan.device];
    if (plan.kind == FERRY_MEM_MIRRORED) {
        if (ferry_mirror(owner, .host = target->arrays[array], .bytes = plan.bytes, .block_bytes = plan.block_bytes))
            return ferry_last_status();
    } else if (plan.kind != FERRY_MEM_HOST) {
        target->arrays[array] =
            ferry_alloc_with(owner, .kind = plan.kind, .bytes = plan.bytes, .block_bytes = plan.block_bytes);
    }
    return target->arrays[array] ? give_hints(target, array) : ferry_last_status();
}

/* Under the limit, allocations must wait for frees, and memory that moves is evicted. */
static ferry_status open_device(machine *target, unsigned index)
{
    size_t count = 0;
    const ferry_device_info *const *present = ferry_list_devices(&count);
    const bool has_twin = index == 1 && count > 1 && ferry_device_describe(target->devices[0])->index == 0 &&
                          strcmp(present[0]->name, present[1]->name) == 0;
    ferry_open_options options = {.struct_size = sizeof options,
                                  .selector = has_twin ? "1" : NULL,
                                  .discrete = (target->seed >> index & 1) != 0,
                                  .memory_limit = target->seed & 4 ? 14 * MIB : 0,
                                  .copy_threads = 2,
                                  .real_addresses = target->seed % 3 == 2};
    target->devices[index] = ferry_open_with_at(FERRY_HERE, &options);
    if (options.real_addresses &&
        !(target->devices[index] && ferry_device_describe(target->devices[index])->has_zero_copy)) {
        /* The graph needs mapped memory too. */
        if (target->devices[index])
            ferry_close(target->devices[index]);
        options.real_addresses = false;
        target->devices[index] = ferry_open_with_at(FERRY_HERE, &options);
    }
    target->programs[index] = ferry_build_file(target->devices[index], TEST_SOURCES "/property/kernels.cl", NULL);
    return made(target->programs[index]);
}

ferry_status machine_open(machine *target, uint64_t seed, void *stack)
{
    *target = (machine){.seed = seed};
    ferry_status status = FERRY_OK;
    for (unsigned i = 0; i < DEVICES && status == FERRY_OK; i++)
        status = open_device(target, i);
    for (unsigned i = 0; i < STREAMS; i++) {
        ferry_device *owner = target->devices[i % DEVICES];
        target->streams[i] = i < DEVICES ? ferry_default_stream(owner) : ferry_stream_create(owner);
    }
    for (unsigned i = 0; i < ARRAYS && status == FERRY_OK; i++) {
        const array_plan plan = array_plans[i];
        if (plan.is_on_stack) {
            target->arrays[i] = stack;
        } else if (plan.kind == FERRY_MEM_HOST || plan.kind == FERRY_MEM_MIRRORED) {
            target->from_malloc[i] = aligned_alloc(PAGE, round_up(plan.skew + plan.bytes + 1, PAGE));
            target->arrays[i] = (unsigned char *)target->from_malloc[i] + plan.skew;
        }
        status = allocate(target, i);
    }
    return status;
}

ferry_status machine_close(machine *target)
{
    for (size_t i = 0; i < DEVICES; i++) {
        if (ferry_close(target->devices[i]) != FERRY_OK)
            return ferry_last_status();
    }
    for (size_t i = 0; i < ARRAYS; i++)
        free(target->from_malloc[i]);
    return FERRY_OK;
}

ferry_status machine_write(const machine *target, unsigned array, const unsigned char *bytes)
{
    const array_plan plan = array_plans[array];
    return ferry_copy_wait(target->streams[plan.device], target->arrays[array], bytes, plan.bytes);
}

/* The host reads what it can for itself, which a copy from the device's side would not put to the test. */
ferry_status machine_read(const machine *target, unsigned array, unsigned char *bytes)
{
    const array_plan plan = array_plans[array];
    if (plan.kind == FERRY_MEM_DEVICE)
        return ferry_copy_wait(target->streams[plan.device], bytes, target->arrays[array], plan.bytes);
    const ferry_status status = plan.kind == FERRY_MEM_MIRRORED ? ferry_unmirror(target->arrays[array]) : FERRY_OK;
    memcpy(bytes, target->arrays[array], plan.bytes);
    return status;
}

static void *address_of(const machine *target, step_end end)
{
    return target->arrays[end.array] + end.offset;
}

static ferry_status write_on_host(const step *work, unsigned char *to)
{
    const bool is_mirror = array_plans[work->to.array].kind == FERRY_MEM_MIRRORED;
    if (is_mirror && ferry_bring_to_host(to, work->row_bytes, FERRY_HOST_WRITES) != FERRY_OK)
        return ferry_last_status();
    model_scramble(work, to);
    return is_mirror ? ferry_invalidate(to, work->row_bytes) : FERRY_OK;
}

/* The array may have been freed, and allocated anew, by the time that the function runs. */
typedef struct {
    const step *work;
    unsigned char *to;
} host_call;

static ferry_status run_host_call(void *queued)
{
    const host_call call = *(host_call *)queued;
    free(queued);
    return write_on_host(call.work, call.to);
}

static ferry_status queue_host_call(ferry_stream *on, host_call call)
{
    host_call *queued = malloc(sizeof *queued);
    if (!queued)
        return ferry_set_error(FERRY_ERR_OUT_OF_MEMORY, "no memory for a host function");
    *queued = call;
    return ferry_call(on, run_host_call, queued);
}

static ferry_status queue_fill(const machine *target, const step *fill)
{
    unsigned char value[FERRY_MAX_FILL_VALUE];
    model_values(fill, value, fill->value_bytes);
    return ferry_fill(target->streams[fill->stream], address_of(target, fill->to), value, fill->value_bytes,
                      fill->row_bytes / fill->value_bytes);
}

static ferry_status reallocate(machine *target, const step *renewal)
{
    const unsigned array = renewal->to.array;
    const array_plan plan = array_plans[array];
    unsigned char **memory = &target->arrays[array];
    if ((plan.kind == FERRY_MEM_MIRRORED ? ferry_unmirror(*memory) : ferry_free(*memory)) != FERRY_OK)
        return ferry_last_status();
    if (renewal->salt % 4 == 0 && ferry_trim(target->devices[plan.device]) != FERRY_OK)
        return ferry_last_status();
    if (plan.kind != FERRY_MEM_DEVICE || plan.device != renewal->stream % DEVICES)
        return allocate(target, array);
    *memory = ferry_scratch(target->streams[renewal->stream], plan.bytes);
    return made(*memory);
}

static ferry_arg argument(const uint32_t *pointer, step_end end, ferry_arg_kind kind, size_t count)
{
    return ferry_arg_memory(end.is_bare ? FERRY_ARG_POINTER : kind, pointer, FERRY_U32, sizeof *pointer, count);
}

static ferry_status queue_through_table(const machine *target, const step *launch, const uint32_t *from)
{
    const uint64_t table[] = {(uintptr_t)address_of(target, launch->to), (uintptr_t)from};
    const size_t count = launch->row_bytes / sizeof *from;
    return ferry_launch(target->streams[launch->stream],
                        ferry_kernel_get(target->programs[launch->stream % DEVICES], "mix_through"),
                        ferry_with_block(ferry_at_least(count), 64), ferry_value(table), launch->salt, count);
}

static ferry_status queue_launch(const machine *target, const step *launch, const uint32_t *from)
{
    const unsigned device = launch->stream % DEVICES;
    const ferry_device_info *info = ferry_device_describe(target->devices[device]);
    if (launch->kind == STEP_THROUGH_TABLE && info->has_real_addresses)
        return queue_through_table(target, launch, from);
    /* Check mode would rightly report the scribble. */
    const bool scribbles = launch->kind == STEP_SCRIBBLE && !info->is_checked;
    const bool assigns = launch->kind == STEP_ASSIGN;
    const char *name = assigns ? "assign" : scribbles ? "scribble" : "mix_in";
    const size_t count = launch->row_bytes / sizeof *from;
    return ferry_launch(
        target->streams[launch->stream], ferry_kernel_get(target->programs[device], name),
        ferry_with_block(ferry_at_least(count), 64),
        argument(address_of(target, launch->to), launch->to, assigns ? FERRY_ARG_OUT : FERRY_ARG_INOUT, count),
        argument(from, launch->from, FERRY_ARG_IN, count), launch->salt, count);
}

static ferry_status queue_with_input(machine *target, const step *next, const void *from)
{
    ferry_stream *on = target->streams[next->stream];
    void *to = address_of(target, next->to);
    const size_t words = next->row_bytes / sizeof(uint32_t);
    switch (next->kind) {
    case STEP_COPY:
        return ferry_copy(on, to, from, next->row_bytes);
    case STEP_STRIDED_COPY:
        return ferry_copy_strided(on, .to = to, .from = from, .row_bytes = next->row_bytes, .rows = next->rows,
                                  .slices = next->slices, .to_row_pitch = next->to.row_pitch,
                                  .to_slice_pitch = next->to.slice_pitch, .from_row_pitch = next->from.row_pitch,
                                  .from_slice_pitch = next->from.slice_pitch);
    case STEP_MAP:
        return ferry_map(on, .out = to, .type = FERRY_U32, .count = words, .in = from,
                         .expression = "y * 3 + (x ^ salt)",
                         .inputs = {ferry_array_of("y", FERRY_U32, to), ferry_scalar("salt", next->salt)});
    case STEP_PREFIX_SUM:
        return ferry_prefix_sum(on, FERRY_U32, to, from, words);
    case STEP_SUM:
        return ferry_sum(on, FERRY_U32, to, from, words);
    case STEP_PREFETCH:
        return ferry_prefetch(on, from, next->row_bytes, next->salt % 2 ? FERRY_SIDE_DEVICE : FERRY_SIDE_HOST);
    default:
        return queue_launch(target, next, from);
    }
}

static ferry_status queue_with_brief_input(machine *target, const step *next)
{
    _Alignas(uint32_t) unsigned char brief[BRIEF_BYTES];
    model_values(next, brief, sizeof brief);
    const ferry_status status = queue_with_input(target, next, brief);
    for (size_t i = 0; i < sizeof brief; i++)
        ((volatile unsigned char *)brief)[i] = 0;
    return status;
}

ferry_status machine_queue(machine *target, const step *next)
{
    switch (next->kind) {
    case STEP_FILL:
        return queue_fill(target, next);
    case STEP_REALLOCATE:
        return reallocate(target, next) == FERRY_OK ? queue_fill(target, next) : ferry_last_status();
    case STEP_HOST_FUNCTION:
        return queue_host_call(target->streams[next->stream], (host_call){next, address_of(target, next->to)});
    case STEP_HOST_ACCESS:
        return write_on_host(next, address_of(target, next->to));
    default:
        return next->has_brief_input ? queue_with_brief_input(target, next)
                                     : queue_with_input(target, next, address_of(target, next->from));
    }
}

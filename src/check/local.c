#include "check/local.h"

#include "check/arguments.h"
#include "signature/rewrite.h"

#include <ferry/memory.h>

/* The smallest limit on a kernel's arguments that OpenCL allows. */
#define ARGUMENT_BYTES 1024

static bool has_room(const launch_body *launch, const ferry_kernel *variant)
{
    const size_t count = launch->kernel->info.parameter_count;
    const size_t added = variant->info.parameter_count - count;
    size_t argument_bytes = variant->info.parameter_count * sizeof(uint64_t);
    for (size_t i = 0; i < count; i++)
        argument_bytes += launch->bindings[i].kind == BINDING_VALUE ? launch->bindings[i].bytes : 0;
    const size_t local_bytes = launch->local_bytes + variant->info.local_memory_bytes + (added - 1) * LOCAL_GUARD_BYTES;
    return instrumented_takes_block(variant, launch->kernel, &launch->grid) &&
           variant->info.parameter_count <= FERRY_MAX_ARGUMENTS && argument_bytes <= ARGUMENT_BYTES &&
           local_bytes <= variant->device->info.local_memory_bytes;
}

ferry_status local_launch_guarded(ferry_stream *stream, const command *launch, const ferry_arg *args)
{
    const launch_body *body = launch_of(launch);
    if (origin_now().kind != ORIGIN_USER || local_guards_are_in(body->kernel->signature))
        return FERRY_PENDING;
    ferry_kernel *variant = kernel_instrumented(body->kernel, INSTRUMENT_WITH_LOCAL_GUARDS);
    if (!variant || !has_room(body, variant))
        return FERRY_PENDING;

    const size_t count = body->kernel->info.parameter_count;
    ferry_arg longer[FERRY_MAX_ARGUMENTS];
    size_t next = count;
    for (size_t i = 0; i < count; i++) {
        const bool is_local = body->bindings[i].kind == BINDING_LOCAL;
        longer[i] = is_local ? ferry_local(body->bindings[i].bytes + LOCAL_GUARD_BYTES) : args[i];
        if (is_local)
            longer[next++] = ferry_arg_unsigned(body->bindings[i].bytes);
    }
    uint32_t *overruns = ferry_scratch_at(launch->site, stream, count * sizeof *overruns);
    if (!overruns)
        return ferry_last_status();
    longer[next++] = ferry_arg_of(overruns);
    const ferry_status status = ferry_launch_args_at(launch->site, stream, variant, body->grid, longer, next);
    ferry_free_at(launch->site, overruns);
    return status;
}

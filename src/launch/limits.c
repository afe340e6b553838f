/* The device's limits on a launch's arguments as a whole. */
#include "launch/record.h"

#include "base/numbers.h"
#include "device/device.h"

typedef struct {
    size_t bytes;
    size_t constant_pointers;
    size_t written_images;
    size_t samplers;
} argument_totals;

static argument_totals limits_of(const ferry_device *device)
{
    /* The least that OpenCL lets a device offer, and all that some GPUs do. */
    if (device->settings.portable_limits)
        return (argument_totals){.bytes = 1024, .constant_pointers = 8, .written_images = 8, .samplers = 16};
    const hardware *stated = device->hardware;
    if (device->quirks->understates_argument_limits)
        return (argument_totals){SIZE_MAX, SIZE_MAX, stated->max_written_images, stated->max_samplers};
    return (argument_totals){stated->max_argument_bytes, stated->max_constant_arguments, stated->max_written_images,
                             stated->max_samplers};
}

/* Every pointer counts with the offset that it may gain, so that the answer does not depend on where it points. */
static argument_totals totals_of(const launch_body *launch)
{
    const ferry_kernel_info *kernel = &launch->kernel->info;
    const binding *bindings = launch->bindings;
    argument_totals totals = {0};
    for (size_t i = 0; i < kernel->parameter_count; i++) {
        totals.bytes += bindings[i].kind == BINDING_VALUE || bindings[i].kind == BINDING_IMAGE ? bindings[i].bytes
                                                                                               : 2 * sizeof(cl_ulong);
        const ferry_parameter *parameter = kernel->parameters[i];
        totals.constant_pointers += parameter->kind == FERRY_PARAMETER_CONSTANT;
        totals.written_images += parameter->kind == FERRY_PARAMETER_IMAGE && !parameter->read_only;
        totals.samplers += parameter->kind == FERRY_PARAMETER_SAMPLER;
    }
    return totals;
}

static ferry_status refuse(const ferry_device *device, size_t amount, const char *what, size_t limit,
                           const char *remedy)
{
    return error_set(FERRY_ERR_LIMIT, "%zu %s are over the limit of %zu on %s%s. %s", amount, what, limit,
                     device->info.name, limits_in_force(device), remedy);
}

ferry_status limits_check(const launch_draft *draft, size_t local_bytes)
{
    const launch_body *launch = &draft->body;
    const ferry_device *device = launch->kernel->device;
    const argument_totals most = limits_of(device);

    /* Only a retargeted kernel can have been built with more of its own. */
    const bool is_extended =
        device->info.extended_local_bytes > 0 && local_bytes == launch->kernel->info.local_memory_bytes;
    if (local_bytes > device->info.local_memory_bytes && !is_extended)
        return refuse(device, local_bytes, "bytes of local memory", device->info.local_memory_bytes,
                      "Use smaller tiles.");
    /* Few launches have enough arguments to be worth counting. */
    const size_t count = launch->kernel->info.parameter_count;
    if (draft->rare_count <= smaller(most.constant_pointers, smaller(most.written_images, most.samplers)) &&
        draft->value_bytes + count * 2 * sizeof(cl_ulong) <= most.bytes)
        return FERRY_OK;
    const argument_totals totals = totals_of(launch);
    if (totals.bytes > most.bytes)
        return refuse(device, totals.bytes, "bytes of arguments", most.bytes,
                      "Make the largest a pointer to const, which takes the same ferry_value.");
    if (totals.constant_pointers > most.constant_pointers)
        return refuse(device, totals.constant_pointers, "pointers to constant memory", most.constant_pointers,
                      "Make some `global const`.");
    if (totals.written_images > most.written_images)
        return refuse(device, totals.written_images, "written images", most.written_images, "Split the kernel.");
    if (totals.samplers > most.samplers)
        return refuse(device, totals.samplers, "samplers", most.samplers, "Let images share one.");
    return FERRY_OK;
}

/* Images and samplers as arguments. The driver takes their handles as values, and an image adds a range. */
#include "launch/record.h"
#include "memory/image.h"
#include "memory/image_format.h"

#include <stdio.h>

static ferry_status check_access(const void *handle, image_state *image, const ferry_parameter *parameter)
{
    const ferry_image_access allowed = image->info.access;
    if ((allowed == FERRY_IMAGE_READ_ONLY && !parameter->read_only) ||
        (allowed == FERRY_IMAGE_WRITE_ONLY && !parameter->write_only))
        return error_set(
            FERRY_ERR_INVALID,
            "the kernel %s it, and %s was made %s. Check the order of the arguments, or leave out .access.",
            allowed == FERRY_IMAGE_READ_ONLY ? "writes" : "reads", image_name(handle).words,
            allowed == FERRY_IMAGE_READ_ONLY ? "FERRY_IMAGE_READ_ONLY" : "FERRY_IMAGE_WRITE_ONLY");
    if (parameter->read_only || parameter->write_only || image->is_known_to_allow_updates)
        return FERRY_OK;

    bool allows = false;
    if (image_shape_allows_updates(&image->info, &allows) != FERRY_OK)
        return ferry_last_status();
    if (!allows)
        return error_set(FERRY_ERR_UNSUPPORTED,
                         "on %s one kernel cannot both read and write the format of %s. Write to a second image.",
                         image->info.device->info.name, image_name(handle).words);
    image->is_known_to_allow_updates = true;
    return FERRY_OK;
}

static ferry_status refuse_null(const launch_command *launch, const ferry_parameter *parameter)
{
    char what[256];
    (void)snprintf(what, sizeof what, "the image '%s' of kernel '%s'", parameter->name, launch->kernel->info.name);
    return error_null(launch->header.site, what);
}

ferry_status launch_take_image(launch_command *launch, const void *handle, const ferry_parameter *parameter,
                               cl_mem *taken)
{
    if (!handle)
        return refuse_null(launch, parameter);
    access_mode access = ACCESS_READ_WRITE;
    if (parameter->read_only || parameter->write_only)
        access = parameter->read_only ? ACCESS_READ : ACCESS_WRITE;
    command_range *range = &launch->header.ranges[launch->header.range_count];
    image_state *image = image_locate(handle, access, range);
    if (!image)
        return ferry_last_status();
    if (image->info.device != launch->kernel->device)
        return error_set(FERRY_ERR_INVALID,
                         "%s belongs to another device, or another ferry_open of this one (%s). Make an image here, "
                         "and bring the pixels over with ferry_copy.",
                         image_name(handle).words, image->info.device->info.name);
    if (image->info.dimensions != parameter->image_dimensions)
        return error_set(FERRY_ERR_INVALID, "it takes a %uD image, and %s is %uD. Make the two agree.",
                         parameter->image_dimensions, image_name(handle).words, image->info.dimensions);
    range->undeclared = true;
    launch->header.range_count++;
    launch->has_images = true;
    range->shadow = image->handles.shadow;
    *taken = image->handles.image;
    return check_access(handle, image, parameter);
}

/* What each parameter's memory is, or NULL. The ranges are in the order of the parameters. */
static void list_resources(const launch_command *launch, const resource **resources)
{
    const command_range *next = launch->header.ranges;
    for (size_t i = 0; i < launch->kernel->info.parameter_count; i++) {
        const binding_kind kind = launch_bindings(launch)[i].kind;
        const bool has_range = kind == BINDING_MEMORY || kind == BINDING_TABLE ||
                               launch->kernel->info.parameters[i]->kind == FERRY_PARAMETER_IMAGE;
        resources[i] = has_range ? next++->resource : NULL;
    }
}

ferry_status launch_check_images(const launch_command *launch)
{
    const ferry_kernel_info *kernel = &launch->kernel->info;
    const resource *resources[FERRY_MAX_ARGUMENTS];
    list_resources(launch, resources);
    for (size_t i = 0; i < kernel->parameter_count; i++) {
        const ferry_parameter *image = kernel->parameters[i];
        for (size_t j = 0; image->kind == FERRY_PARAMETER_IMAGE && j < kernel->parameter_count; j++) {
            const ferry_parameter *other = kernel->parameters[j];
            /* A texture cache does not see the kernel's own writes. */
            if (j == i || resources[j] != resources[i] || (image->read_only && other->read_only))
                continue;
            error_set(FERRY_ERR_INVALID,
                      "argument %zu (%s) has the same memory and one of the two is written, which is undefined for "
                      "an image. Write to a second image.",
                      j + 1, other->declaration);
            return launch_blame(launch, i);
        }
    }
    return FERRY_OK;
}

/* Images and samplers as arguments. The driver takes their handles as values, and an image adds a range. */
#include "driver/image.h"
#include "launch/record.h"
#include "memory/image.h"

static ferry_status check_access(const void *handle, image_state *image, const ferry_parameter *parameter)
{
    const ferry_image_access allowed = image->info.access;
    if ((allowed == FERRY_IMAGE_READ_ONLY && !parameter->read_only) ||
        (allowed == FERRY_IMAGE_WRITE_ONLY && !parameter->write_only))
        return error_set(
            FERRY_ERR_INVALID,
            "the kernel %s it, and %s was made %s. Check the order of the arguments, or leave out .access.",
            allowed == FERRY_IMAGE_READ_ONLY ? "writes" : "reads", image_name(handle).text,
            allowed == FERRY_IMAGE_READ_ONLY ? "FERRY_IMAGE_READ_ONLY" : "FERRY_IMAGE_WRITE_ONLY");
    if (parameter->read_only || parameter->write_only || image->is_known_to_allow_updates)
        return FERRY_OK;

    bool allows = false;
    if (image_shape_allows_updates(&image->info.device->driver, &image->info, &allows) != FERRY_OK)
        return ferry_last_status();
    if (!allows)
        return error_set(FERRY_ERR_UNSUPPORTED,
                         "on %s one kernel cannot both read and write the format of %s. Write to a second image.",
                         image->info.device->info.name, image_name(handle).text);
    image->is_known_to_allow_updates = true;
    return FERRY_OK;
}

static ferry_status check_functions(const void *handle, ferry_pixel_type type, const parameter_signature *parameter)
{
    const unsigned needed = type >= FERRY_PIXEL_I8   ? PIXELS_SIGNED
                            : type >= FERRY_PIXEL_U8 ? PIXELS_UNSIGNED
                                                     : PIXELS_FLOAT;
    if (parameter->pixel_functions == 0 || (parameter->pixel_functions & needed))
        return FERRY_OK;
    const char *verb = parameter->described.write_only ? "write" : "read";
    static const char *const suffixes[PIXELS_ANY] = {
        [PIXELS_FLOAT] = "f", [PIXELS_UNSIGNED] = "ui", [PIXELS_SIGNED] = "i"};
    return error_set(
        FERRY_ERR_INVALID,
        "the pixels of %s need %s_image%s, and the kernel's %s_image%s would give garbage. Change the function, "
        "or the image's .type.",
        image_name(handle).text, verb, suffixes[needed], verb,
        suffixes[parameter->pixel_functions & -parameter->pixel_functions]);
}

ferry_status launch_take_image(const launch_draft *launch, const void *handle, const ferry_parameter *parameter,
                               command_range *range, image_handles *taken)
{
    if (!handle)
        return error_null(launch->record.site, "the image '%s' of kernel '%s'", parameter->name,
                          launch->body.kernel->info.name);
    access_mode access = ACCESS_READ_WRITE;
    if (parameter->read_only || parameter->write_only)
        access = parameter->read_only ? ACCESS_READ : ACCESS_WRITE;

    image_state *image = image_locate(handle, access, range);
    if (!image)
        return ferry_last_status();
    if (image->info.device != launch->body.kernel->device)
        return error_set(FERRY_ERR_INVALID,
                         "%s belongs to another device, or another ferry_open of this one (%s). Make an image here, "
                         "and bring the pixels over with ferry_copy.",
                         image_name(handle).text, image->info.device->info.name);
    if (image->info.dimensions != parameter->image_dimensions)
        return error_set(FERRY_ERR_INVALID, "it takes a %uD image, and %s is %uD. Make the two agree.",
                         parameter->image_dimensions, image_name(handle).text, image->info.dimensions);
    range->reach = RANGE_UNDECLARED;
    *taken = image->handles;
    const ferry_status status =
        check_functions(handle, image->info.type, CONTAINER_OF(parameter, const parameter_signature, described));
    return status == FERRY_OK ? check_access(handle, image, parameter) : status;
}

static const storage *storage_of(const launch_draft *launch, size_t parameter)
{
    const binding *bound = &launch->body.bindings[parameter];
    return bound->kind == BINDING_MEMORY || bound->kind == BINDING_IMAGE ? launch->ranges[bound->range].storage : NULL;
}

static ferry_status check_lone_1d_image(launch_draft *launch, size_t parameter)
{
    const ferry_kernel *kernel = launch->body.kernel;
    if (kernel->info.parameters[parameter]->image_dimensions != 1 ||
        !kernel->device->quirks->crashes_on_a_lone_1d_image)
        return FERRY_OK;
    launch->body.needs_buffers = true;
    if (launch->record.range_count > 1)
        return FERRY_OK;
    error_set(FERRY_ERR_UNSUPPORTED,
              "this driver crashes on a launch whose only memory is a 1D image. Give the kernel a "
              "pointer too, or write to the image's buffer.");
    return launch_prefix_argument(kernel, parameter);
}

ferry_status launch_check_images(launch_draft *launch)
{
    const ferry_kernel_info *kernel = &launch->body.kernel->info;

    for (size_t i = 0; i < kernel->parameter_count; i++) {
        const ferry_parameter *image = kernel->parameters[i];
        if (check_lone_1d_image(launch, i) != FERRY_OK)
            return FERRY_ERR_UNSUPPORTED;
        for (size_t j = 0; image->kind == FERRY_PARAMETER_IMAGE && j < kernel->parameter_count; j++) {
            const ferry_parameter *other = kernel->parameters[j];
            /* A texture cache does not see the kernel's own writes. */
            if (j == i || storage_of(launch, j) != storage_of(launch, i) || (image->read_only && other->read_only))
                continue;
            error_set(FERRY_ERR_INVALID,
                      "argument %zu (%s) has the same memory and one of the two is written, which is undefined for "
                      "an image. Write to a second image.",
                      j + 1, other->declaration);
            return launch_prefix_argument(launch->body.kernel, i);
        }
    }
    return FERRY_OK;
}

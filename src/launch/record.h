/* A launch as a command: all its arguments, checked and converted. */
#ifndef FERRY_LAUNCH_RECORD_H
#define FERRY_LAUNCH_RECORD_H

#include "driver/image.h"
#include "launch/arguments.h"
#include "program/kernel.h"

#include <ferry/launch.h>

typedef enum {
    BINDING_VALUE,  /* `bytes` at `value` in the values, with zeros up to a whole word */
    BINDING_LOCAL,  /* `bytes` of local memory */
    BINDING_NULL,   /* an absent buffer */
    BINDING_MEMORY, /* the command's range number `range` */
    BINDING_IMAGE   /* both: its value is an image_handles */
} binding_kind;

typedef struct {
    binding_kind kind;
    uint16_t range;
    uint16_t value;
    size_t bytes;
} binding;

/* The body of a COMMAND_LAUNCH. The values follow the last parameter's binding, and the rest of the room is not used.
 */
typedef struct {
    ferry_kernel *kernel;
    ferry_grid grid;
    size_t local_bytes; /* in `local` parameters */
    bool needs_buffers; /* no pointer may go as an address */
    binding bindings[FERRY_MAX_ARGUMENTS + MAX_VALUE_BYTES / sizeof(binding)];
} launch_body;

static inline const char *launch_value(const launch_body *launch, const binding *bound)
{
    return (const char *)(launch->bindings + launch->kernel->info.parameter_count) + bound->value;
}

/* A launch while its call is checked. It is too large to zero. */
typedef struct {
    command record;
    size_t value_bytes;
    size_t rare_count; /* of pointers to constant memory, images and samplers */
    bool has_images;
    bool has_offsets;
    bool is_plain; /* every pointer is into a buffer, so the binder has nothing to do */
    launch_body body;
    command_range ranges[FERRY_MAX_ARGUMENTS];
} launch_draft;

/* arguments.c: checks each argument against its parameter, and fills in the ranges, bindings and values. */
ferry_status launch_take_arguments(launch_draft *launch, const ferry_arg *args);
/* Puts the kernel's name and a parameter's in front of this thread's error; for the library's, the user's call. */
static inline ferry_status launch_prefix_argument(const ferry_kernel *kernel, size_t parameter)
{
    if (origin_now().kind == ORIGIN_STEP)
        return error_prefix("%s: ", origin_now().call);
    return error_prefix("kernel '%s', argument %zu (%s): ", kernel->info.name, parameter + 1,
                        kernel->info.parameters[parameter]->declaration);
}

/* types.c: for a pointer parameter; for a ferry_value that is passed by value; and for a number where none fits. */
ferry_status types_check_elements(const ferry_arg *arg, const ferry_parameter *parameter);
ferry_status types_check_value(const ferry_arg *arg, const ferry_parameter *parameter);
ferry_status types_refuse_number(const ferry_parameter *parameter);

/* limits.c: the arguments are bound. `local_bytes` covers them and the kernel's own variables. */
ferry_status limits_check(const launch_draft *draft, size_t local_bytes);

/* images.c: checks an image against its parameter, and gives its range and the driver's handles. */
ferry_status launch_take_image(const launch_draft *launch, const void *handle, const ferry_parameter *parameter,
                               command_range *range, image_handles *taken);
/* images.c: checks the images of a launch against its other arguments. */
ferry_status launch_check_images(launch_draft *launch);

/* issue.c: the form of the kernel that takes the bound launch's pointers, compiled if need be. Fails if there is none.
 * `places` is NULL before the launch's turn. */
ferry_status launch_choose_variant(const command *launch, const placement *places, kernel_variant **variant);
/* issue.c: makes a kernel object with the arguments of a launch whose memory never moves. False if that cannot be done;
 * release `*handle` either way. */
bool launch_set_once(const command *launch, cl_kernel *handle);
extern const command_type launch_type;

#endif

/* A launch as a command: all its arguments, checked and converted. */
#ifndef FERRY_LAUNCH_RECORD_H
#define FERRY_LAUNCH_RECORD_H

#include "launch/arguments.h"
#include "program/kernel.h"

#include <ferry/launch.h>

typedef enum {
    BINDING_VALUE,  /* `bytes` at `index` in the values */
    BINDING_LOCAL,  /* `bytes` of local memory */
    BINDING_NULL,   /* an absent buffer */
    BINDING_MEMORY, /* the range at `index` */
    BINDING_TABLE   /* the same, until it is shipped: host bytes that must be taken at the call */
} binding_kind;

typedef struct {
    binding_kind kind;
    unsigned index;
    size_t bytes;
} binding;

/* Three arrays follow it in one block: a range and a binding for each parameter, then the values. */
typedef struct {
    command header;
    ferry_kernel *kernel;
    ferry_grid grid;
    size_t local_bytes; /* in `local` parameters */
    size_t value_bytes;
    bool has_images;
    bool is_plain; /* there is nothing to ship, and no variant to compile */
} launch_command;

/* Room for any launch. Only the part that is used gets touched, or copied into a backlog. */
typedef struct {
    launch_command launch;
    char arrays[FERRY_MAX_ARGUMENTS * (sizeof(command_range) + sizeof(binding)) + MAX_VALUE_BYTES];
} launch_space;

static inline bool kernel_can_reach(const command_range *range)
{
    return range->buffer || range->residency;
}

static inline binding *launch_bindings(const launch_command *launch)
{
    return (binding *)(launch->header.ranges + launch->kernel->info.parameter_count);
}

static inline char *launch_values(const launch_command *launch)
{
    return (char *)(launch_bindings(launch) + launch->kernel->info.parameter_count);
}

/* arguments.c: checks each argument against its parameter, and fills the three arrays. */
ferry_status launch_bind(launch_command *launch, const ferry_arg *args);
/* arguments.c: puts the kernel's name and a parameter's in front of this thread's error. */
ferry_status launch_blame(const launch_command *launch, size_t parameter);
/* arguments.c: what a pointer to the parameter's type must be a multiple of, as far as that is known. */
size_t parameter_alignment(const ferry_parameter *parameter);

/* images.c: checks an image against its parameter, adds its range, and gives the driver's handle. */
ferry_status launch_take_image(launch_command *launch, const void *handle, const ferry_parameter *parameter,
                               cl_mem *taken);
/* images.c: checks the images of a bound launch against its other arguments. */
ferry_status launch_check_images(const launch_command *launch);

/* issue.c: the kernel's variant for the launch's offsets, compiled if need be. Fails if there is none. */
ferry_status launch_choose_variant(const launch_command *launch, kernel_variant **variant);
extern const command_type launch_type;

/* shipping.c: queues the launch, with the copies that its host ranges need. */
ferry_status launch_ship(launch_command *launch, ferry_stream *stream);

#endif

/* The kernels of a built program, as the driver describes them. */
#ifndef FERRY_DRIVER_PROGRAM_KERNELS_H
#define FERRY_DRIVER_PROGRAM_KERNELS_H

#include "driver/capabilities.h"

#include <ferry/program.h>

typedef struct {
    char *name;
    char *type;                 /* as OpenCL C can spell it, with no address space; a pointer's ends in a star */
    ferry_parameter_kind space; /* FERRY_PARAMETER_VALUE, or that of a pointer */
    bool is_const;
    bool is_image_or_pipe;
    bool read_only; /* of such a one */
    bool write_only;
} driver_parameter;

typedef struct {
    char *name;
    driver_parameter *parameters;
    size_t parameter_count;
    size_t required_block[3];
} driver_kernel;

typedef struct {
    driver_kernel *kernels;
    size_t count;
} driver_kernel_list;

/* For a program that was built with argument info. Call driver_free_kernel_list even if it fails. */
ferry_status driver_list_kernels(const hardware *device, cl_program program, driver_kernel_list *list);
void driver_free_kernel_list(driver_kernel_list *list);

/* A driver may accept a binary and still find no kernels in it. */
bool driver_has_kernel(cl_program program, const char *name, size_t parameter_count);
/* Zeros if it has none, or if there is no such kernel. */
void driver_read_required_block(const hardware *device, cl_program program, const char *name, size_t block[3]);

/* The parameters from `first` to before `end` are integers of `bytes` that are set to zero once and for all. */
typedef struct {
    size_t first;
    size_t end;
    size_t bytes;
} zeroed_parameters;

/* Call driver_release_kernel even if it fails. */
ferry_status driver_create_kernel(cl_program program, const char *name, zeroed_parameters zeroed, cl_kernel *kernel);
/* Another object for the same kernel, with no argument set. */
ferry_status driver_copy_kernel(cl_kernel kernel, const char *name, cl_kernel *copy);
/* Accepts NULL. */
void driver_release_kernel(cl_kernel kernel);

/* Sets the limits of a block, of at most `most_threads`, and the local memory that the compiler has set aside. That may
 * include private arrays, which AMD's moves there. */
ferry_status driver_read_kernel_limits(const hardware *device, cl_kernel kernel, size_t most_threads,
                                       ferry_kernel_info *info);

#endif

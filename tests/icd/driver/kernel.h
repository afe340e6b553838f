/* A kernel and its arguments. */
#ifndef FERRY_TESTS_ICD_KERNEL_H
#define FERRY_TESTS_ICD_KERNEL_H

#include "icd/driver/driver.h"

typedef struct {
    cl_kernel_arg_address_qualifier space;
    bool may_write;
    bool takes_image;
    cl_mem_object_type image_type; /* 0 if a typedef hides it */
    bool takes_sampler;

    bool is_set;
    size_t bytes;
    void *value;
    cl_mem buffer;      /* which a kernel does not keep alive */
    cl_sampler sampler; /* likewise */
    uint64_t serial;    /* that of either, to tell whether it still is */
} argument;

struct _cl_kernel { /* NOLINT(bugprone-reserved-identifier): OpenCL's name */
    object base;
    cl_program program;
    cl_kernel backing;
    char *name;
    cl_ulong own_local_bytes;
    size_t required_block[3];
    cl_uint argument_count;
    argument *arguments;
};

/* Its own, and that of its arguments. */
cl_ulong kernel_local_bytes(cl_kernel kernel);

/* launch.c */
cl_int launch_kernel(cl_command_queue queue, cl_kernel kernel, cl_uint dimensions, const size_t *offset,
                     const size_t *threads, const size_t *block, cl_uint awaited_count, const cl_event *awaited,
                     cl_event *event);

#endif

/* The kernels of kernels.cl, which this folder's tests share so that they are compiled once. */
#ifndef FERRY_TESTS_LAUNCH_KERNELS_H
#define FERRY_TESTS_LAUNCH_KERNELS_H

#include "support/testing.h"

#define KERNELS_PATH TEST_SOURCES "/launch/kernels.cl"

static inline ferry_kernel *kernel(const char *name)
{
    static ferry_program *program;
    if (!program)
        program = ferry_build_file(device, KERNELS_PATH, NULL);
    ferry_kernel *found = ferry_kernel_get(program, name);
    assert_made(found);
    return found;
}

#define ONE ferry_exactly(1)

#endif

/* Reads a number out of a built program without launching anything: as the block size that kernel `k` requires. */
#ifndef FERRY_TESTS_PROGRAM_READING_H
#define FERRY_TESTS_PROGRAM_READING_H

#include "support/testing.h"

#define SHOW(value) "kernel __attribute__((reqd_work_group_size(" value ", 1, 1))) void k(int n) {}"

static inline size_t shown_by(ferry_program *program)
{
    const ferry_kernel_info *kernel = ferry_kernel_describe(ferry_kernel_get(program, "k"));
    assert_made(kernel);
    return kernel ? kernel->required_block[0] : 0;
}

#endif

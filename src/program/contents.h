/* What a program holds, for the files of this folder. */
#ifndef FERRY_PROGRAM_CONTENTS_H
#define FERRY_PROGRAM_CONTENTS_H

#include "program/build.h"
#include "program/kernel.h"

struct ferry_program {
    ferry_program_info info;
    compiler compiler;
    atomic_size_t references;
    atomic_bool is_released; /* by the user; queued launches and graphs may still hold it */
    list_link link;
    text code;                      /* assembled; kept for the variants */
    spirv_module module;            /* in place of the code, if it has words */
    size_t tuned_bytes;             /* of the macros that tuning chose, which follow the code's first line */
    size_t lines_that_name_headers; /* as in program_source */
    text tuned_options;
    digest identity; /* what its tuning results are remembered under */
    built_program plain;
    ferry_kernel **kernels;
    os_mutex variants_lock;
    atomic_bool offsets_are_settled;
    /* Kept so that a graph can copy their kernels. The second is the build that has taken over the variables. */
    cl_program with_offsets[2];
    _Atomic uint64_t state_owner; /* a hash of the first launch that used its variables, or 0 */
    struct {
        bool was_tried;
        ferry_program *program;
    } instrumented[INSTRUMENTATIONS];
};

/* Makes a kernel for each of the program's signatures. Call kernels_destroy even if it fails. */
ferry_status kernels_create(ferry_program *program);
/* Variables that outlive a launch cannot be moved to the form with offsets later. So if there are any, and that form
 * may be needed, this builds it now. Call it before any launch. */
ferry_status kernels_prepare_offsets(ferry_program *program);
void kernels_destroy(ferry_program *program);

#endif

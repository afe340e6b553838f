/* One form of a program, ready for kernels to be made from it. */
#ifndef FERRY_PROGRAM_BUILT_H
#define FERRY_PROGRAM_BUILT_H

#include "driver/program.h"
#include "signature/signature.h"

typedef struct {
    cl_program handle;
    signature_list signatures;
    text log; /* as the driver wrote it */
    bool from_cache;
} built_program;

static inline void built_free(built_program *built)
{
    driver_release_program(built->handle);
    signatures_free(&built->signatures);
    text_free(&built->log);
    *built = (built_program){0};
}

#endif

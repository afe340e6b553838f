/* A file of cl/kernels/ with the definitions that specialise it. Each is compiled once for a device, on first use. */
#ifndef FERRY_ALGORITHMS_VARIANT_H
#define FERRY_ALGORITHMS_VARIANT_H

#include "algorithms/job.h"

typedef struct {
    const char *file;
    const char *header; /* functions that come before every definition, and so see none */
    const char *macros; /* #define lines that follow from `header` and the options */
    char options[768];
    proof_hints hints;
    size_t length; /* past the end of `options` once they have overflowed */
} variant;

/* Defines FAMILY_CPU, FAMILY_PORTABLE or FAMILY_FAST. Only the last gets the device's own warp operations. */
variant variant_of(const job *work, const char *file);
/* `value` is one word of the library's own. The caller's text belongs in `header`. */
void variant_define(variant *source, const char *name, const char *value);
void variant_define_number(variant *source, const char *name, size_t value);
void variant_add_option(variant *source, const char *option);
void variant_add_numbered_option(variant *source, const char *option, size_t value);

/* The program, which the device keeps. A job's first one must pass its proof. NULL once the job has failed. */
ferry_program *variant_build(job *work, const variant *source);
/* The same, but a failure that is not the device's only sets the error, so that the caller can explain it. */
ferry_program *variant_try_build(job *work, const variant *source);

#endif

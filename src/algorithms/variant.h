/* A file of cl/kernels/ with the definitions that specialise it. Each is compiled once for a device, on first use. */
#ifndef FERRY_ALGORITHMS_VARIANT_H
#define FERRY_ALGORITHMS_VARIANT_H

#include "algorithms/job.h"

#include <string.h>

typedef struct {
    const char *file;
    const char *header; /* functions that come before every definition, and so see none */
    const char *macros; /* #define lines that follow from `header` and the options */
    char options[768];
    self_test_hints hints;
    size_t length; /* past the end of `options` once they have overflowed */
} variant;

/* Defines FAMILY_CPU, FAMILY_PORTABLE or FAMILY_FAST. Only the last gets the device's own warp operations. */
variant variant_of(const job *work, const char *file);

/* Every call spells its options out again. These are inline so that most words are copied as constants. */
#define VARIANT_INLINE __attribute__((always_inline)) static inline

VARIANT_INLINE void variant_append(variant *source, const char *words)
{
    const size_t length = strlen(words);
    if (source->length < sizeof source->options && length < sizeof source->options - source->length)
        memcpy(source->options + source->length, words, length + 1);
    source->length += length;
}

void variant_append_number(variant *source, size_t value);

VARIANT_INLINE void variant_add_option(variant *source, const char *option)
{
    variant_append(source, " ");
    variant_append(source, option);
}

VARIANT_INLINE void variant_add_numbered_option(variant *source, const char *option, size_t value)
{
    variant_add_option(source, option);
    variant_append_number(source, value);
}

/* `value` is one word of the library's own. The caller's text belongs in `header`. */
VARIANT_INLINE void variant_define(variant *source, const char *name, const char *value)
{
    const size_t start = source->length;
    const size_t length = strlen(name);
    if (start + length + sizeof " -D=" <= sizeof source->options) {
        memcpy(source->options + start, " -D", sizeof " -D");
        memcpy(source->options + start + 3, name, length + 1);
        memcpy(source->options + start + 3 + length, "=", sizeof "=");
    }
    source->length = start + 4 + length;
    if (*value)
        variant_append(source, value);
}

VARIANT_INLINE void variant_define_number(variant *source, const char *name, size_t value)
{
    variant_define(source, name, "");
    variant_append_number(source, value);
}

/* The program, which the device keeps. A job's first one must pass its self-test. NULL once the job has failed. */
ferry_program *variant_build(job *work, const variant *source);
/* The same, but a failure that is not the device's only sets the error, so that the caller can explain it. */
ferry_program *variant_try_build(job *work, const variant *source);

#endif

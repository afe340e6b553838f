/* What a program may assume about the address of a buffer. */
#ifndef FERRY_SIGNATURE_ALIGNMENT_H
#define FERRY_SIGNATURE_ALIGNMENT_H

#include <stddef.h>

enum {
    /* For code that defines FERRY_TESTS_ALIGNMENT_, as the kernel library does: it tests an address before a wide
     * access. */
    TESTED_ALIGNMENT = 1,
    LEAST_ALIGNMENT = 16,
    WIDEST_ALIGNMENT = 128 /* of a double16 */
};

/* The alignment of the widest type that `code` may make a pointer to. In doubt it says more. */
size_t alignment_assumed_by(const char *code);

#endif

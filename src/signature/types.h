/* The names of OpenCL C's own types. */
#ifndef FERRY_SIGNATURE_TYPES_H
#define FERRY_SIGNATURE_TYPES_H

#include <ferry/program.h>

enum {
    /* For code that defines FERRY_TESTS_ALIGNMENT_, as the kernel library does: it tests an address before a wide
     * access. */
    TESTED_ALIGNMENT = 1,
    USUAL_ALIGNMENT = 16,  /* of a float4, and enough for any number */
    WIDEST_ALIGNMENT = 128 /* of a double16 */
};

/* Sets the type, lanes and bytes of `shape`. */
void type_set_number(ferry_parameter *shape, ferry_type type, unsigned lanes);

/* The same for a name such as "uint", "float4" or "void". False for any other name. */
bool type_read_name(ferry_parameter *shape, const char *name, size_t length);

/* If the name is that of an image, a sampler or a queue, sets the kind and an image's dimensions. */
bool type_read_handle(ferry_parameter *shape, const char *name);

#endif

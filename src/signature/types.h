/* The names of OpenCL C's own types. */
#ifndef FERRY_SIGNATURE_TYPES_H
#define FERRY_SIGNATURE_TYPES_H

#include <ferry/program.h>

/* Sets the type, lanes and bytes of `shape`. */
void type_set_number(ferry_parameter *shape, ferry_type type, unsigned lanes);

/* The same for a name such as "uint", "float4" or "void". False for any other name. */
bool type_read_name(ferry_parameter *shape, const char *name, size_t length);

#endif

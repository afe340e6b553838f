/* Numbers as people type them: 42, -1, 0x10, 1e6, 2^20, 2^64-1, and for reals 0.5, 0.5f, 0x1p-3, inf and nan. */
#ifndef FERRY_CLI_NUMBER_H
#define FERRY_CLI_NUMBER_H

#include "failure.h"

/* Reads the real number that the text starts with, and returns what follows it: `input` itself if there is none.
 * A `single` is rounded once, straight from the digits to a float. */
const char *number_read_real(const char *input, bool single, double *value);

/* Whether the whole text is a number of some type. */
bool number_is_spelled(const char *input);

/* Reads `lanes` numbers with commas between them, or one for every lane, into `to` as that type.
 * An integer is read exactly or refused. A real is rounded to the nearest, and refused if that is infinite. */
ferry_status number_read_vector(const char *input, ferry_type type, unsigned lanes, unsigned char *to);

/* Reads one to `most` sizes, as in "640,480" or "640x480". */
ferry_status number_read_sizes(const char *input, size_t most, size_t *sizes, size_t *count);

#endif

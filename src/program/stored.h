/* A built program as the contents of a cache entry. Whoever changes the layout or its meaning gives the keys' kinds in
 * build.c a new number. */
#ifndef FERRY_PROGRAM_STORED_H
#define FERRY_PROGRAM_STORED_H

#include "base/record.h"
#include "program/built.h"

void stored_program_format(text *contents, const built_program *built, byte_span binary);

/* Fills the signatures and the log, and points `binary` into `contents`. It depends on its arguments alone and calls
 * no driver. Call built_free even if it fails. */
bool stored_program_parse(byte_span contents, built_program *built, byte_span *binary);

#endif

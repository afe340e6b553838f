/* A built program as the contents of a cache entry. Its key holds Ferry's version, so a release may change this layout.
 */
#ifndef FERRY_PROGRAM_STORED_H
#define FERRY_PROGRAM_STORED_H

#include "base/record.h"
#include "program/built.h"

void stored_program_format(text *contents, const built_program *built, byte_span binary);

/* Fills the signatures and the log, and points `binary` into `contents`. It depends on its arguments alone and calls
 * no driver. Call built_free even if it fails. */
bool stored_program_parse(byte_span contents, built_program *built, byte_span *binary);

#endif

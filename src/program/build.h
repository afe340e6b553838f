/* From assembled source to a program with its signatures, through the disk cache.
 *
 * A cache entry holds the driver's binary and all that was learnt from the source. Without one, the source is
 * preprocessed and compiled, the driver lists the kernels' parameters, and src/signature and probes.c find out the
 * rest. */
#ifndef FERRY_PROGRAM_BUILD_H
#define FERRY_PROGRAM_BUILD_H

#include "program/compiler.h"
#include "source/spirv_module.h"

/* Where asking for a binary compiles every kernel, a program with more than these is stored on its second build: most
 * sources that are being edited are built only once, and most runs launch few of a large program's kernels. */
enum {
    MAX_KERNELS_STORED_AT_ONCE = 8
};

/* Call built_free even if it fails. With FERRY_ERR_BUILD, `built->log` says why. If `with_offsets` is not NULL, its
 * kernels gain offsets, and no types are resolved. */
ferry_status build_program(const compiler *with, const char *code, const signature_list *with_offsets,
                           built_program *built);
/* The same for SPIR-V, except that a failure's message is complete. */
ferry_status build_spirv(const compiler *with, const spirv_module *module, built_program *built);

/* stored.c: the contents of a cache entry. */
void stored_program_format(text *contents, const built_program *built, byte_span binary);
/* Fills the signatures and the log, and points `binary` into `contents`. It depends on its arguments alone and calls
 * no driver. Call built_free even if it fails. */
bool stored_program_parse(byte_span contents, built_program *built, byte_span *binary);

#endif

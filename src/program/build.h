/* From assembled source to a program with its signatures, through the disk cache.
 *
 * A cache entry holds the driver's binary and all that was learnt from the source. Without one, the source is
 * preprocessed and compiled, the driver lists the kernels' parameters, and src/signature and probes.c find out the
 * rest. */
#ifndef FERRY_PROGRAM_BUILD_H
#define FERRY_PROGRAM_BUILD_H

#include "program/built.h"
#include "program/compiler.h"
#include "source/spirv_module.h"

/* Where asking for a binary compiles every kernel, a program with more than these is stored on its second build: most
 * sources that are being edited are built only once, and most runs launch few of a large program's kernels. */
enum {
    MAX_KERNELS_STORED_AT_ONCE = 8
};

/* Call built_free even if it fails. With FERRY_ERR_BUILD, `built->log` says why. */
ferry_status build_program(const compiler *with, const char *code, built_program *built);
/* The same with offsets for the kernels of `plain`, and with no types resolved. */
ferry_status build_with_offsets(const compiler *with, const char *code, const signature_list *plain,
                                built_program *built);
/* The same for SPIR-V, except that a failure's message is complete. */
ferry_status build_spirv(const compiler *with, const spirv_module *module, built_program *built);

#endif

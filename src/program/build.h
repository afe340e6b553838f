/* From assembled source to a program with its signatures, through the cache. */
#ifndef FERRY_PROGRAM_BUILD_H
#define FERRY_PROGRAM_BUILD_H

#include "program/built.h"
#include "program/compiler.h"

/* Where asking for a binary compiles every kernel, a program with more than these is stored on its second build: most
 * sources that are being edited are built only once, and most runs launch few of a large program's kernels. */
enum {
    MAX_KERNELS_STORED_AT_ONCE = 8
};

typedef enum {
    BUILD_AS_WRITTEN, /* the user's source: with its warnings, and its types resolved */
    BUILD_VARIANT     /* one that Ferry has rewritten: neither */
} build_form;

/* Call built_free even if it fails. With FERRY_ERR_BUILD, `built->log` says why. */
ferry_status build_program(const compiler *with, const char *code, build_form form, built_program *built);
/* The same for SPIR-V, except that a failure's message is complete. */
ferry_status build_spirv(const compiler *with, const spirv_module *module, built_program *built);

#endif

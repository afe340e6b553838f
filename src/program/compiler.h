/* The driver's compiler. */
#ifndef FERRY_PROGRAM_COMPILER_H
#define FERRY_PROGRAM_COMPILER_H

#include "base/text.h"
#include "device/device.h"
#include "source/spirv_module.h"

/* What stays the same for every form of one program. */
typedef struct {
    ferry_device *device;
    const char *options;
} compiler;

/* These combine with |. */
enum {
    COMPILE_ONLY = 0,
    COMPILE_WITH_ARGUMENT_INFO = 1,
    COMPILE_WITHOUT_WARNINGS = 2 /* for Ferry's own additions, which -Werror must not fail */
};

/* Replaces `log`, unless that is NULL. A source that does not compile gives FERRY_ERR_BUILD. */
ferry_status compiler_build(const compiler *with, const char *code, unsigned how, cl_program *program, text *log);

/* The same for SPIR-V that the device takes. */
ferry_status compiler_build_spirv(const compiler *with, const spirv_module *module, cl_program *program, text *log);

/* NULL if the driver does not take the binary. */
cl_program compiler_load(const compiler *with, const void *binary, size_t bytes);

/* For free(). NULL if the driver gives none. */
void *compiler_binary(cl_program program, size_t *bytes);

#endif

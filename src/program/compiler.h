/* A driver's compiler, and the questions that Ferry asks it. */
#ifndef FERRY_PROGRAM_COMPILER_H
#define FERRY_PROGRAM_COMPILER_H

#include "cache/cache.h"
#include "device/device.h"
#include "driver/program.h"
#include "signature/outline.h"
#include "signature/signature.h"

/* What stays the same for every form of one program. */
typedef struct {
    ferry_device *device;
    disk_cache *cache;
    const char *options;
} compiler;

static inline driver_compiler compiler_driver(const compiler *with)
{
    return (driver_compiler){with->device->hardware, with->device->driver.handle, with->options};
}

/* Names what this compiler makes of `input`. `kind` ends in the version of the entry's layout. */
static inline cache_key compiler_key(const compiler *with, const char *kind, byte_span input)
{
    hasher key = cache_start_key(with->device, kind);
    hash_add_string(&key, ferry_version());
    hash_add(&key, &with->device->info.ptx_architecture, sizeof with->device->info.ptx_architecture);
    hash_add_string(&key, with->device->quirks->argument_info_needs_a_parameter ? "with dummies" : "");
    const char *setting = quirks_compiler_setting(with->device->quirks);
    if (setting)
        hash_add_string(&key, setting);
    if (with->device->quirks->repeats_code_between_loops)
        hash_add_string(&key, "with whole loops");
    if (with->device->quirks->needs_single_exits || with->device->quirks->needs_continuations)
        hash_add_string(&key, "with mended barriers and local arrays");
    hash_add_string(&key, with->options);
    hash_add(&key, input.bytes, input.count);
    return (cache_key){SECTION_PROGRAMS, hash_finish(&key)};
}

/* One form of a program, ready for kernels to be made from it. */
typedef struct {
    cl_program handle;
    signature_list signatures;
    text log; /* as the driver wrote it */
    bool from_cache;
} built_program;

static inline void built_free(built_program *built)
{
    driver_release_program(built->handle);
    signatures_free(&built->signatures);
    text_free(&built->log);
    *built = (built_program){0};
}

/* Replaces `built` with a program that has its signatures, as far as the driver tells them. Frees `code`. */
ferry_status compile_text(const compiler *with, text *code, unsigned how, built_program *built);

enum {
    /* Each takes a compile. One is enough unless an answer leads to a condition that cannot be asked ahead. */
    MAX_ROUNDS_OF_QUESTIONS = 16
};

/* Adds what earlier builds have learnt of the compiler's macros. */
void compiler_macros_recall(const compiler *with, predefined *known);
/* From a program that began with the kernel for the open questions. Takes that out of `signatures`. */
void compiler_macros_take(const compiler *with, predefined *known, signature_list *signatures);
/* Answers the open questions with a compile of their own. */
ferry_status compiler_macros_ask(const compiler *with, predefined *known);

/* Both replace `read`. The first may guess, and the second asks until nothing is left to guess. */
ferry_status outline_provisionally(const compiler *with, const char *code, predefined *known, outline *read);
ferry_status outline_exactly(const compiler *with, const char *code, predefined *known, outline *read);

/* probes.c: a type that the compiler cannot describe stays a struct of no size. Fails only if the host or the driver
 * does. */
ferry_status probes_resolve(const compiler *with, const char *code, const outline *read, signature_list *signatures);

#endif

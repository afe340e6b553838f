/* The driver's compiler. */
#ifndef FERRY_DRIVER_PROGRAM_H
#define FERRY_DRIVER_PROGRAM_H

#include "base/record.h"
#include "driver/capabilities.h"

typedef struct {
    const hardware *hardware;
    cl_context context;
    const char *options; /* the user's */
} driver_compiler;

/* These combine with |. */
enum {
    COMPILE_ONLY = 0,
    COMPILE_WITH_ARGUMENT_INFO = 1,
    COMPILE_WITHOUT_WARNINGS = 2 /* for Ferry's own additions, which -Werror must not fail */
};

/* Replaces `log`, unless that is NULL. A source that does not compile gives FERRY_ERR_BUILD. */
ferry_status driver_compile(driver_compiler with, const char *code, unsigned how, cl_program *program, text *log);

/* Fails with FERRY_ERR_UNSUPPORTED, and says what the device takes instead. `version` is 12 for SPIR-V 1.2. */
ferry_status driver_check_spirv(const hardware *device, unsigned version, unsigned address_bits);
/* As driver_compile, for a module that has passed that check. */
ferry_status driver_compile_spirv(driver_compiler with, byte_span module, cl_program *program, text *log);

/* As driver_compile, for a binary that is source to the driver. */
ferry_status driver_compile_binary(driver_compiler with, byte_span binary, cl_program *program, text *log);
/* NULL if the driver does not take the binary. */
cl_program driver_load_binary(driver_compiler with, byte_span binary);
/* For free(). NULL if the driver gives none. */
void *driver_binary_of(cl_program program, size_t *bytes);

/* Accepts NULL. The program's kernels keep it alive. */
void driver_release_program(cl_program program);

/* Whether a line of a compiler's log says nothing about the source. */
bool driver_log_line_is_noise(const char *line, size_t length);
/* The length of the name, with its colon, that a driver which ignores #line gives the source at `at`, or 0. */
size_t driver_log_source_name(const char *at, bool starts_line);

#endif

/* What every command that compiles a .cl file shares: its options, and the build. */
#ifndef FERRY_CLI_SOURCE_H
#define FERRY_CLI_SOURCE_H

#include "command_line.h"

typedef struct source {
    const char *path;
    const char *selector;
    text options; /* quoted for ferry_build_file */

    /* Set by source_build. */
    ferry_device *device;
    ferry_program *program;
} source;

#define SOURCE_OPTIONS_HELP                                   \
    DEVICE_OPTION_HELP                                        \
    "  -D NAME[=VALUE]         define a macro\n"              \
    "  -I FOLDER               look for includes there too\n" \
    "  --options TEXT          more options for the OpenCL compiler, such as -cl-fast-relaxed-math\n"

/* Entries for a table of options, which fill a source: those above, and the file as an operand. */
/* clang-format off */
#define SOURCE_OPTIONS(code) \
    {"device", .value = &(code)->selector}, \
    {.letter = 'D', .add = source_add_macro, .context = (code)}, \
    {.letter = 'I', .add = source_add_folder, .context = (code)}, \
    {"options", .add = source_add_options, .context = (code)}, \
    {.value = &(code)->path}
/* clang-format on */

ferry_status source_add_macro(void *code, const char *definition);
ferry_status source_add_folder(void *code, const char *folder);
ferry_status source_add_options(void *code, const char *options);

/* Opens the device and builds the file. The compiler's warnings go to standard error. */
ferry_status source_build(source *code);

/* Closes the device. Returns `status`, or the failure of the close if that is the first. */
ferry_status source_close(source *code, ferry_status status);

#endif

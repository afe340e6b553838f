/* What every command that compiles a .cl file shares: its options, and the build. */
#ifndef FERRY_CLI_SOURCE_H
#define FERRY_CLI_SOURCE_H

#include "command_line.h"

typedef struct source {
    const char *path;
    const char *selector;
    char *options; /* quoted for ferry_build_file; NULL if there are none */

    /* Set by source_build. */
    ferry_device *device;
    ferry_program *program;
} source;

#define SOURCE_OPTIONS_HELP                                   \
    DEVICE_OPTION_HELP                                        \
    "  -D NAME[=VALUE]         define a macro\n"              \
    "  -I FOLDER               look for includes there too\n" \
    "  --options TEXT          more options for the OpenCL compiler, such as -cl-fast-relaxed-math\n"

/* Takes the next word if it is one of the options above, or the first operand, which is the file. */
bool source_take(source *code, command_line *line);

/* Opens the device and builds the file. The compiler's warnings go to standard error. */
ferry_status source_build(source *code);

/* Closes the device. Returns `status`, or the failure of the close if that is the first. */
ferry_status source_close(source *code, ferry_status status);

#endif

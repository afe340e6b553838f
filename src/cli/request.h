/* A launch as the command line describes it, for `ferry run` and `ferry tune`. */
#ifndef FERRY_CLI_REQUEST_H
#define FERRY_CLI_REQUEST_H

#include "source.h"

/* name=value */
typedef struct assignment {
    const char *name; /* not terminated */
    int name_length;
    const char *value;
} assignment;

typedef struct assignment_list {
    assignment *items;
    size_t count;
} assignment_list;

typedef struct request {
    source code;
    const char *kernel;
    const char *grid_text;
    const char *block_text;
    bool round_up;
    assignment_list arguments;
    assignment_list outputs;
    ferry_grid grid; /* set by request_finish */
} request;

#define REQUEST_SYNOPSIS "FILE.cl KERNEL --grid X[,Y[,Z]] [OPTION...] name=VALUE... [-o name=FILE]..."

#define REQUEST_OPTIONS_HELP                                                                             \
    "  --grid X[,Y[,Z]]        run exactly this many threads\n"                                          \
    "  --block X[,Y[,Z]]       the threads in one block; by default Ferry chooses\n"                     \
    "  --round-up              round the grid up to whole blocks, for a kernel that checks its bounds\n" \
    "  -o, --output name=FILE  afterwards, save that buffer as .npy, in its input's shape, or as raw "   \
    ".bin\n" SOURCE_OPTIONS_HELP

/* Entries for a table of options, which fill a request. */
/* clang-format off */
#define REQUEST_OPTIONS(asked) \
    {"grid", .value = &(asked)->grid_text}, {"block", .value = &(asked)->block_text}, \
    {"round-up", .flag = &(asked)->round_up}, \
    {"output", 'o', .add = request_add_output, .context = &(asked)->outputs}, \
    SOURCE_OPTIONS(&(asked)->code), \
    {.value = &(asked)->kernel}, {.add = request_add_argument, .context = &(asked)->arguments}
/* clang-format on */

ferry_status request_add_argument(void *arguments, const char *word);
ferry_status request_add_output(void *outputs, const char *word);

/* Checks all that can be checked without the kernel. */
ferry_status request_finish(request *asked);

/* As source_close. */
ferry_status request_close(request *asked, ferry_status status);

#endif

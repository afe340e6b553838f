/* A launch as the command line asks for it, for `ferry run` and any command that takes the same words. */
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

/* Takes the next word if it belongs to a launch. */
bool request_take(request *asked, command_line *line);

/* After the last word: returns the line's mistake, or checks all that can be checked without the kernel. */
ferry_status request_finish(request *asked, const command_line *line);

/* As source_close. */
ferry_status request_close(request *asked, ferry_status status);

#endif

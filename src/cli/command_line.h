/* Reads a command's arguments with getopt_long, by a table that says where each one goes. */
#ifndef FERRY_CLI_COMMAND_LINE_H
#define FERRY_CLI_COMMAND_LINE_H

#include "failure.h"

#define DEVICE_OPTION_HELP                                                                                     \
    "  --device SEL            gpu, cpu, a number from 'ferry devices', part of a name, or a list of these;\n" \
    "                          by default FERRY_DEVICE, or else the best device\n"

/* One with neither a name nor a letter takes an operand, in the order of the table. */
typedef struct command_option {
    const char *name; /* without its dashes */
    char letter;

    /* Exactly one of these three is set. */
    bool *flag;
    const char **value;                                    /* starts as NULL: an option may be given only once */
    ferry_status (*add)(void *context, const char *value); /* is called for each use */
    void *context;
} command_option;

/* `argv[0]` is the command's name. It can be called once in a process, as getopt_long keeps its place. */
ferry_status command_line_read(int argc, char **argv, const command_option *options, size_t count);

#endif

/* Walks a command's words. Each `take` looks at the next word, and moves on only if it returns true. */
#ifndef FERRY_CLI_COMMAND_LINE_H
#define FERRY_CLI_COMMAND_LINE_H

#include "failure.h"

#define DEVICE_OPTION_HELP                                                                                     \
    "  --device SEL            gpu, cpu, a number from 'ferry devices', part of a name, or a list of these;\n" \
    "                          by default FERRY_DEVICE, or else the best device\n"

typedef struct command_line {
    char *const *next;   /* ends with NULL */
    bool options_ended;  /* by "--" */
    ferry_status status; /* the first mistake, which ends the walk */
} command_line;

/* Whether there is another word, and no mistake so far. */
bool line_continues(command_line *line);

bool line_take_flag(command_line *line, const char *name);

/* Takes "--name VALUE" or "--name=VALUE"; for a short name, "-N VALUE" or "-NVALUE".
 * `*value` must start as NULL: an option that is given twice is a mistake. */
bool line_take_option(command_line *line, const char *name, const char **value);

/* Takes -o or --output, as line_take_option does. */
bool line_take_output(command_line *line, const char **value);

/* Takes a word that is no option, if `*operand` is still NULL. */
bool line_take_operand(command_line *line, const char **operand);

/* Makes the next word the mistake: nothing took it. */
void line_refuse(command_line *line);

#endif

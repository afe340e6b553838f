/* A command is one file that defines one of these, and a line in main.c's table. */
#ifndef FERRY_CLI_COMMAND_H
#define FERRY_CLI_COMMAND_H

#include "command_line.h"

typedef struct command {
    const char *name;
    const char *summary;  /* one line for `ferry --help` */
    const char *synopsis; /* what follows `ferry NAME` */
    const char *help;
    ferry_status (*run)(int argc, char **argv); /* argv[0] is the name */
} command;

extern const command advise_command;
extern const command bench_command;
extern const command build_command;
extern const command cache_command;
extern const command cc_command;
extern const command devices_command;
extern const command doctor_command;
extern const command embed_command;
extern const command report_command;
extern const command run_command;
extern const command selftest_command;
extern const command topology_command;
extern const command tune_command;

#endif

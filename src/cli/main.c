/* The `ferry` command: finds the command that was asked for, and turns its status into a message and an exit code. */
#include "command.h"
#include "system.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>

enum exit_code {
    EXIT_DONE,
    EXIT_FAILED,
    EXIT_USAGE
};

static const command *const commands[] = {
    &devices_command, &topology_command, &build_command,    &cc_command,     &run_command,
    &report_command,  &tune_command,     &bench_command,    &advise_command, &embed_command,
    &cache_command,   &doctor_command,   &selftest_command,
};

static const command *find_command(const char *name)
{
    for (size_t i = 0; i < COUNT_OF(commands); i++)
        if (strcmp(commands[i]->name, name) == 0)
            return commands[i];
    return NULL;
}

static void print_overview(FILE *to)
{
    fputs("Usage: ferry COMMAND [OPTION...]\n\nRuns OpenCL C kernels on a GPU or a CPU.\n\nCommands:\n", to);
    for (size_t i = 0; i < COUNT_OF(commands); i++)
        fprintf(to, "  %-10s%s\n", commands[i]->name, commands[i]->summary);
    fputs("\n'ferry COMMAND --help' describes one, and 'ferry --version' prints the version.\n"
          "The exit code is 0 for success, 1 for a failure and 2 for a mistake on the command line.\n",
          to);
}

static bool is_help_option(const char *word)
{
    return strcmp(word, "--help") == 0 || strcmp(word, "-h") == 0;
}

static bool asks_for_help(char *const *words)
{
    for (; *words && strcmp(*words, "--") != 0; words++)
        if (is_help_option(*words))
            return true;
    return false;
}

static enum exit_code perform(const command *chosen, int count, char **words)
{
    const ferry_status status = chosen->run(count, words);
    if (status == FERRY_OK)
        return EXIT_DONE;
    fflush(stdout);
    fprintf(stderr, "ferry %s: %s\n", chosen->name, ferry_last_error());
    if (status != STATUS_USAGE)
        return EXIT_FAILED;
    fprintf(stderr, "Usage: ferry %s %s\nSee 'ferry %s --help'.\n", chosen->name, chosen->synopsis, chosen->name);
    return EXIT_USAGE;
}

static enum exit_code dispatch(int count, char **words)
{
    if (count <= 0) {
        print_overview(stderr);
        return EXIT_USAGE;
    }
    if (strcmp(words[0], "--version") == 0) {
        printf("ferry %s\n", ferry_version());
        return EXIT_DONE;
    }
    const bool help_first = is_help_option(words[0]) || strcmp(words[0], "help") == 0;
    if (help_first && count == 1) {
        print_overview(stdout);
        return EXIT_DONE;
    }
    const char *name = words[help_first ? 1 : 0];
    const command *chosen = find_command(name);
    if (!chosen) {
        fprintf(stderr, "ferry: unknown command '%s'. 'ferry --help' lists the commands.\n", name);
        return EXIT_USAGE;
    }
    if (help_first || asks_for_help(words)) {
        printf("Usage: ferry %s %s\n\n%s", chosen->name, chosen->synopsis, chosen->help);
        return EXIT_DONE;
    }
    return perform(chosen, count, words);
}

int main(int argc, char **argv)
{
    system_start();
    const enum exit_code code = dispatch(argc - 1, argv + 1);
    if (fflush(stdout) != 0 || ferror(stdout)) {
        fprintf(stderr, "ferry: cannot write to standard output: %s\n", strerror(errno));
        return EXIT_FAILED;
    }
    return (int)code;
}

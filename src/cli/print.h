/* Text output for `ferry doctor` and `ferry selftest`. */
#ifndef FERRY_CLI_PRINT_H
#define FERRY_CLI_PRINT_H

#include "failure.h"
#include "os/machine.h"

/* Formats into a value, and cuts what does not fit. */
os_words format_text(const char *format, ...) FERRY_PRINTF_(1);

/* Prints text of any origin. Each later line is indented, and other control characters become '?'. */
void print_indented(const char *words, int indent);

/* Prints the version and the system, and then the variables that steer Ferry, the loader or a driver. */
void describe_environment(void (*print)(const char *label, const char *words));

#endif

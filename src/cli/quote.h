/* Text that the commands write for other programs to read. */
#ifndef FERRY_CLI_QUOTE_H
#define FERRY_CLI_QUOTE_H

#include "base/text.h"

/* Prints a JSON string, with its quotes, on standard output. */
void print_json_string(const char *string);

/* Adds `word` so that a POSIX shell, or ferry_build among its options, reads it as that one word. */
void add_shell_word(text *out, const char *word);

#endif

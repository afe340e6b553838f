/* The compiler's options. Ferry takes -I, -D and -U for itself, since drivers disagree on quotes and spaces. */
#ifndef FERRY_SOURCE_OPTIONS_H
#define FERRY_SOURCE_OPTIONS_H

#include "base/text.h"

typedef struct {
    char **folders;
    size_t folder_count;
    text macros; /* a #define or #undef line for each -D and -U */
    text others; /* for the driver, each with a space in front */
} compiler_options;

/* `line` may be NULL. Call options_free even if it fails. */
ferry_status options_read(compiler_options *options, const char *line);
void options_free(compiler_options *options);

#endif

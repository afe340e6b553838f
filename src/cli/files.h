/* Whole files, read at once and replaced at once. The messages leave naming the file to the caller. */
#ifndef FERRY_CLI_FILES_H
#define FERRY_CLI_FILES_H

#include "failure.h"

/* Ignores case. */
bool file_has_suffix(const char *path, const char *suffix);

/* Reads a file or a pipe to its end. `*bytes` is for free(). */
ferry_status file_read(const char *path, unsigned char **bytes, size_t *size);

/* A file that is written beside its place and then renamed, so that it is either whole or as it was before.
 * It must stay at one address from replacement_write to replacement_free. */
typedef struct replacement {
    char *path; /* absolute, with links followed */
    char *temporary;
    struct replacement *next_written;
} replacement;

/* Finds out now whether `path` can be written, and leaves nothing on disk. */
ferry_status replacement_prepare(replacement *file, const char *path);

/* Writes `head`, then `body`, to the temporary file. A signal that ends the process removes it. */
ferry_status replacement_write(replacement *file, const void *head, size_t head_bytes, const void *body,
                               size_t body_bytes);

ferry_status replacement_commit(replacement *file);

/* Removes what was written and not committed. */
void replacement_free(replacement *file);

#endif

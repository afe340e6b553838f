/* Whole files, read at once and replaced at once. The messages leave naming the file to the caller. */
#ifndef FERRY_CLI_FILES_H
#define FERRY_CLI_FILES_H

#include "failure.h"

/* Ignores case. */
bool file_has_suffix(const char *path, const char *suffix);

/* Reads a file or a pipe to its end. `*bytes` is for free(). */
ferry_status file_read(const char *path, unsigned char **bytes, size_t *size);

/* A file that is written beside its place and then renamed, so that it is either whole or as it was before.
 * It must stay at one address from atomic_file_write to atomic_file_free. */
typedef struct atomic_file {
    char *path; /* absolute, with links followed */
    char *temporary;
    struct atomic_file *next_written;
} atomic_file;

/* Finds out now whether `path` can be written, and leaves nothing on disk. */
ferry_status atomic_file_prepare(atomic_file *file, const char *path);

/* Writes `head`, then `body`, to the temporary file. A signal that ends the process removes it. */
ferry_status atomic_file_write(atomic_file *file, const void *head, size_t head_bytes, const void *body,
                               size_t body_bytes);

ferry_status atomic_file_commit(atomic_file *file);

/* Removes what was written and not committed. */
void atomic_file_free(atomic_file *file);

#endif

/* An output file that one process writes in pieces, at offsets of its choice. */
#ifndef FERRY_OS_OUTPUT_H
#define FERRY_OS_OUTPUT_H

#include "os/files.h"

typedef struct {
    native_file descriptor;
    os_file_identity identity;
    uint64_t bytes; /* when it was opened */
} os_output;

/* Makes the file if it is missing, and leaves its contents alone. It must be a regular file. */
os_file_error os_output_open(const char *path, os_output *file);
void os_output_close(os_output file);

/* Takes an advisory lock on the file until it is closed. Returns false if another process has it. */
bool os_output_claim(os_output file);

os_file_error os_output_write(os_output file, uint64_t offset, const char *bytes, size_t count);
os_file_error os_output_cut(os_output file, uint64_t bytes);

#endif

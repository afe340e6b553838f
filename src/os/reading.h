/* The interface between reading.c, which reads a whole file, and each system's call to read a part. */
#ifndef FERRY_OS_READING_H
#define FERRY_OS_READING_H

#include "os/files.h"

/* `*count` is zero only at the file's end. */
os_file_error file_read_some(native_file file, char *bytes, size_t room, size_t *count);

/* `expected` is a hint: a pipe has no size, and a file may grow. A failure leaves `contents` empty. */
os_file_error file_read_to_end(native_file file, uint64_t expected, size_t limit, os_file_contents *contents);

#endif

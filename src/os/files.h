/* Files and folders. A function that can fail returns an os_file_error. */
#ifndef FERRY_OS_FILES_H
#define FERRY_OS_FILES_H

#include "os/native.h"

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Zero for success, one of the values below, or another that only os_file_reason can tell. */
typedef int os_file_error;
enum {
    OS_FILE_MISSING = -1,
    OS_FILE_IS_FOLDER = -2,
    OS_FILE_TOO_LARGE = -3,
    OS_FILE_NOT_PRIVATE = -4,
    OS_FILE_NOT_REGULAR = -5,
    OS_FILE_NO_MEMORY = -6
};

/* Returned by value so that it can stand among a format's arguments. */
typedef struct {
    char text[96];
} os_reason;

os_reason os_file_reason(os_file_error error);
/* For os_file_reason: the text for one of the system's own error codes. */
os_reason os_system_reason(os_file_error error);

/* The same for every path that leads to one file. */
typedef struct {
    uint64_t volume;
    uint64_t number;
} os_file_identity;

typedef struct {
    char *bytes; /* for free(); a zero follows the last */
    size_t count;
    os_file_identity identity;
} os_file_contents;

/* Reads a file or a pipe to its end. */
os_file_error os_read_file(const char *path, size_t limit, os_file_contents *contents);

/* A folder that only this user can write. It stays the same folder whatever happens to its path. */
typedef native_folder os_folder;

/* Makes the folder and its parents where they are missing. */
os_file_error os_folder_open_private(const char *path, os_folder *folder);
void os_folder_close(os_folder folder);
os_file_error os_folder_check_writable(os_folder folder);

/* Reads a regular file that only this user can write, and marks it as changed now. */
os_file_error os_folder_read(os_folder folder, const char *name, size_t limit, os_file_contents *contents);

/* Readers see the old file or the new one, never a part. A process that dies meanwhile leaves a file whose name is
 * `name`, then OS_UNFINISHED_MARK, then more. */
os_file_error os_folder_replace(os_folder folder, const char *name, const void *bytes, size_t count);
#define OS_UNFINISHED_MARK ".unfinished-"

void os_folder_remove(os_folder folder, const char *name);

typedef struct {
    const char *name;
    size_t bytes;
    double age; /* seconds since it was changed */
} os_folder_item;

/* Calls `visit` for each regular file. It may remove that file. */
void os_folder_list(os_folder folder, void (*visit)(const os_folder_item *item, void *context), void *context);

#endif

#include "os/reading.h"

#include <stdlib.h>

static os_file_error gather(native_file file, size_t expected, size_t limit, os_file_contents *contents)
{
    for (size_t capacity = expected + 1;; capacity = 2 * capacity + 4096) {
        char *grown = realloc(contents->bytes, capacity + 1);
        if (!grown)
            return OS_FILE_NO_MEMORY;
        contents->bytes = grown;
        while (contents->count < capacity) {
            size_t count = 0;
            const os_file_error error =
                file_read_some(file, grown + contents->count, capacity - contents->count, &count);
            if (error)
                return error;
            if (count == 0) {
                grown[contents->count] = '\0';
                return 0;
            }
            contents->count += count;
            if (contents->count > limit)
                return OS_FILE_TOO_LARGE;
        }
    }
}

os_file_error file_read_to_end(native_file file, uint64_t expected, size_t limit, os_file_contents *contents)
{
    const os_file_error error = expected > limit ? OS_FILE_TOO_LARGE : gather(file, (size_t)expected, limit, contents);
    if (error) {
        free(contents->bytes);
        *contents = (os_file_contents){0};
    }
    return error;
}

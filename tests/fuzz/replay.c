/* Stands in for libFuzzer in an ordinary build: runs a target on each file of a folder, and on each prefix of it. */
#include "fuzz.h"

#include <dirent.h>
#include <limits.h>

static void replay(const char *folder, const char *name)
{
    static uint8_t bytes[1 << 16];
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/%s", folder, name);
    puts(path);
    fflush(stdout);
    FILE *file = fopen(path, "rb");
    HOLDS(file != NULL);
    const size_t size = fread(bytes, 1, sizeof bytes, file);
    HOLDS(feof(file));
    fclose(file);
    for (size_t kept = 0; kept <= size; kept++) {
        uint8_t *prefix = copy_of(bytes, kept);
        LLVMFuzzerTestOneInput(prefix, kept);
        free(prefix);
    }
}

int main(int count, char **words)
{
    HOLDS(count == 2);
    DIR *folder = opendir(words[1]);
    HOLDS(folder != NULL);
    size_t replayed = 0;
    for (const struct dirent *entry = readdir(folder); entry; entry = readdir(folder)) {
        if (entry->d_name[0] != '.') {
            replay(words[1], entry->d_name);
            replayed++;
        }
    }
    closedir(folder);
    return replayed == 0;
}

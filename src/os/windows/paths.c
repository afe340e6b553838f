#include "os/paths.h"

#include "os/process.h"

const bool os_backslash_separates = true;

static bool is_separator(char letter)
{
    return letter == '/' || letter == '\\';
}

static bool has_drive(const char *path)
{
    return ((*path >= 'A' && *path <= 'Z') || (*path >= 'a' && *path <= 'z')) && path[1] == ':';
}

bool os_path_is_rooted(const char *path)
{
    return is_separator(*path) || has_drive(path);
}

size_t os_path_folder_length(const char *path)
{
    size_t length = has_drive(path) ? 2 : 0;
    for (size_t i = length; path[i]; i++) {
        if (is_separator(path[i]))
            length = i + 1;
    }
    return length;
}

os_place os_user_caches(void)
{
    return (os_place){os_variable("LOCALAPPDATA"), "\\"};
}

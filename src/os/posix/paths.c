#include "os/paths.h"

#include "os/process.h"

#include <string.h>

const bool os_backslash_separates = false;

bool os_path_is_rooted(const char *path)
{
    return *path == '/';
}

size_t os_path_folder_length(const char *path)
{
    const char *slash = strrchr(path, '/');
    return slash ? (size_t)(slash - path) + 1 : 0;
}

os_place os_user_caches(void)
{
    const char *chosen = os_variable("XDG_CACHE_HOME");
    if (chosen && os_path_is_rooted(chosen)) /* the XDG rule: a relative path is ignored */
        return (os_place){chosen, "/"};
    return (os_place){os_variable("HOME"), "/.cache/"};
}

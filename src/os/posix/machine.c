#include "os/machine.h"

#include <dirent.h>
#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <grp.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/utsname.h>
#include <unistd.h>

#ifdef __APPLE__
const bool os_has_icd_files = false;
#else
const bool os_has_icd_files = true;
#endif
const bool os_has_registry = false;

static os_words words_of(const char *string)
{
    os_words copy;
    snprintf(copy.text, sizeof copy.text, "%s", string);
    return copy;
}

os_words os_system_name(void)
{
    os_words name = {"an unknown system"};
    struct utsname system;
    if (uname(&system) >= 0)
        snprintf(name.text, sizeof name.text, "%s %s %s", system.sysname, system.release, system.machine);
    return name;
}

void os_list_registered_drivers(void (*visit)(const char *library, void *context), void *context)
{
    (void)visit, (void)context;
}

bool os_is_administrator(void)
{
    return geteuid() == 0;
}

os_path_kind os_path_kind_of(const char *path)
{
    struct stat facts;
    if (stat(path, &facts) != 0)
        return OS_PATH_MISSING;
    return S_ISDIR(facts.st_mode) ? OS_PATH_FOLDER : OS_PATH_OTHER;
}

bool os_list_names(const char *folder, void (*visit)(const char *name, void *context), void *context)
{
    struct dirent **entries = NULL;
    const int count = scandir(folder, &entries, NULL, alphasort);
    for (int i = 0; i < count; i++) {
        if (entries[i]->d_name[0] != '.')
            visit(entries[i]->d_name, context);
        free(entries[i]);
    }
    free((void *)entries);
    return count >= 0;
}

bool os_read_start(const char *path, os_words *start)
{
    const int file = open(path, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
    if (file < 0) {
        *start = words_of(strerror(errno));
        return false;
    }
    struct stat facts;
    const bool is_regular = fstat(file, &facts) == 0 && S_ISREG(facts.st_mode);
    const ssize_t count = is_regular ? read(file, start->text, sizeof start->text - 1) : -1;
    if (count >= 0)
        start->text[count] = '\0';
    else
        *start = words_of(is_regular ? strerror(errno) : "Not a regular file");
    close(file);
    return count >= 0;
}

os_words os_file_of_function(os_function function)
{
    void *address = NULL;
    memcpy((void *)&address, (const void *)&function, sizeof address);
    Dl_info origin;
    return words_of(dladdr(address, &origin) && origin.dli_fname ? origin.dli_fname : "");
}

os_node_access os_node_try(const char *path, os_words *reason)
{
    const int node = open(path, O_RDWR | O_NOCTTY | O_CLOEXEC);
    if (node >= 0) {
        close(node);
        return OS_NODE_OPENS;
    }
    const int error = errno;
    *reason = words_of(strerror(error));
    if (error == EACCES)
        return OS_NODE_DENIED;
    return error == EPERM ? OS_NODE_FORBIDDEN : OS_NODE_DEAD;
}

os_node_group os_node_group_of(const char *path)
{
    os_node_group found = {0};
    struct stat facts;
    if (stat(path, &facts) != 0)
        return found;
    found.number = facts.st_gid;
    found.may_use = (facts.st_mode & S_IRGRP) && (facts.st_mode & S_IWGRP);
    const struct group *entry = getgrgid(facts.st_gid);
    snprintf(found.name, sizeof found.name, "%s", entry ? entry->gr_name : "");
    return found;
}

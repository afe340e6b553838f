#include "glob.h"
#include "sys/mman.h"

#include <io.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define WIN32_LEAN_AND_MEAN
#include <windows.h>

int setenv(const char *name, const char *value, int overwrite)
{
    return overwrite || !getenv(name) ? _putenv_s(name, value) : 0;
}

int unsetenv(const char *name)
{
    return _putenv_s(name, "");
}

int symlink(const char *target, const char *path)
{
    const char *slash = strrchr(path, '/');
    char from_here[MAX_PATH];
    snprintf(from_here, sizeof from_here, "%.*s%s", slash ? (int)(slash - path) + 1 : 0, path, target);
    return CreateHardLinkA(path, from_here, NULL) ? 0 : -1;
}

int glob(const char *pattern, int flags, int (*on_error)(const char *, int), glob_t *found)
{
    (void)flags, (void)on_error;
    *found = (glob_t){0};
    const char *slash = strrchr(pattern, '/');
    const int folder_length = slash ? (int)(slash - pattern) + 1 : 0;
    struct _finddata_t entry;
    const intptr_t listing = _findfirst(pattern, &entry);
    if (listing == -1)
        return -1;
    do {
        if (entry.name[0] == '.')
            continue;
        if (found->gl_pathc == sizeof found->gl_pathv / sizeof *found->gl_pathv ||
            asprintf(&found->gl_pathv[found->gl_pathc++], "%.*s%s", folder_length, pattern, entry.name) < 0)
            abort();
    } while (_findnext(listing, &entry) == 0);
    _findclose(listing);
    return found->gl_pathc > 0 ? 0 : -1;
}

void globfree(glob_t *found)
{
    while (found->gl_pathc > 0)
        free(found->gl_pathv[--found->gl_pathc]);
}

void *mmap(void *where, size_t bytes, int protection, int flags, int descriptor, long long offset)
{
    if (where || protection != PROT_READ || flags != MAP_PRIVATE || offset != 0)
        abort();
    HANDLE section = CreateFileMappingA((HANDLE)_get_osfhandle(descriptor), NULL, PAGE_READONLY, 0, 0, NULL);
    void *pages = MapViewOfFile(section, FILE_MAP_READ, 0, 0, bytes);
    CloseHandle(section);
    return pages;
}

int munmap(void *pages, size_t bytes)
{
    (void)bytes;
    return UnmapViewOfFile(pages) ? 0 : -1;
}

#include "icd/folder.h"

#include <ftw.h>
#include <stdio.h>
#include <stdlib.h>

folder folder_create(void)
{
    const char *parent = getenv("TMPDIR");
    folder made;
    snprintf(made.path, sizeof made.path, "%s/ferry-strict-XXXXXX", parent && *parent ? parent : "/tmp");
    if (!mkdtemp(made.path))
        abort();
    return made;
}

static int remove_inner(const char *path, const struct stat *about, int kind, struct FTW *place)
{
    (void)about, (void)kind;
    return place->level > 0 ? remove(path) : 0;
}

void folder_empty(const folder *made)
{
    nftw(made->path, remove_inner, 8, FTW_DEPTH | FTW_PHYS);
}

void folder_remove(const folder *made)
{
    folder_empty(made);
    remove(made->path);
}

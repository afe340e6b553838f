/* How the system spells paths. '/' separates folders everywhere. */
#ifndef FERRY_OS_PATHS_H
#define FERRY_OS_PATHS_H

#include <stdbool.h>
#include <stddef.h>

/* Whether a backslash separates folders too. */
extern const bool os_backslash_separates;

/* Whether it makes no sense to put a folder in front. */
bool os_path_is_rooted(const char *path);

/* The length of all that comes before the last name, a closing separator included. */
size_t os_path_folder_length(const char *path);

/* A user's caches lie in `base`, then `rest`, which ends in a separator. `base` is NULL if there is no such place. */
typedef struct {
    const char *base;
    const char *rest;
} os_place;

os_place os_user_caches(void);

#endif

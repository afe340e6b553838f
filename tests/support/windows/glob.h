/* For patterns whose last part alone has wildcards. */
#ifndef FERRY_TESTS_WINDOWS_GLOB_H
#define FERRY_TESTS_WINDOWS_GLOB_H

#include <stddef.h>

typedef struct {
    size_t gl_pathc;
    char *gl_pathv[256];
} glob_t;

int glob(const char *pattern, int flags, int (*on_error)(const char *, int), glob_t *found);
void globfree(glob_t *found);

#endif

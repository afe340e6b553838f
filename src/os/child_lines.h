/* Splits a child's output into lines for its callback, and keeps the deadline for its next progress. */
#ifndef FERRY_OS_CHILD_LINES_H
#define FERRY_OS_CHILD_LINES_H

#include "os/child.h"

#include <stddef.h>

typedef struct {
    const os_child *child;
    bool ends_with_return; /* the system puts a carriage return before a line feed */
    double deadline;
    size_t length;
    char line[4096];
} child_lines;

child_lines child_lines_begin(const os_child *child, bool ends_with_return);

/* The rest of a line that is too long is dropped. */
void child_lines_add(child_lines *lines, const char *bytes, size_t count);

/* Hands on a last line that has no end. */
void child_lines_finish(child_lines *lines);

#endif

/* One axis of a search: a parameter and its candidate values. Choice 0 leaves it at its default, and choice i takes
 * value i - 1. */
#ifndef FERRY_TUNE_AXIS_H
#define FERRY_TUNE_AXIS_H

#include <ferry/base.h>

enum {
    AXIS_VALUES = 32,
    AXIS_NAME_BYTES = 56,
    AXIS_VALUE_BYTES = 32
};

typedef struct {
    char name[AXIS_NAME_BYTES];
    size_t count;
    char values[AXIS_VALUES][AXIS_VALUE_BYTES];
} axis;

/* Reads "NAME=8,16,32". Names and values hold nothing that would need quotes in an option or in source. */
ferry_status axis_read(axis *read, const char *words);

#endif

/* Merges sorted runs on the host, in the order of <ferry/sort.h>. */
#ifndef FERRY_ALGORITHMS_MERGE_H
#define FERRY_ALGORITHMS_MERGE_H

#include <ferry/base.h>

enum {
    MERGE_ARRAYS = 2 /* keys, then values */
};

typedef struct {
    void *runs;
    void *merged;
    size_t element_bytes; /* 0 if there are no values */
} merge_array;

typedef struct {
    merge_array arrays[MERGE_ARRAYS];
    ferry_type type;
    bool descending;
    size_t count;
    size_t run; /* the length of each run but the last */
} merge_task;

/* Equal keys keep the order of their runs. Writes nothing if it fails. */
ferry_status merge_runs(const merge_task *task);

#endif

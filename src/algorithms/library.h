/* What the kernel library keeps for each device. */
#ifndef FERRY_ALGORITHMS_LIBRARY_H
#define FERRY_ALGORITHMS_LIBRARY_H

#include "os/thread.h"

#include <ferry.h>

enum {
    LIBRARY_BUCKETS = 64
};

typedef struct {
    ferry_device *device;
    const ferry_device_info *info;
    _Atomic ferry_family family; /* never FERRY_FAMILY_AUTO */
    atomic_bool family_is_forced;
    bool has_native_warps;
    unsigned warp_size; /* FERRY_WARP_SIZE in kernels: 16, 32 or 64 */
    char warp_options[128];
    /* All only grow until the device closes, so readers take no lock. */
    struct tuning_settings *_Atomic tuning;
    struct tuning_settings *_Atomic remembered[FERRY_FAMILY_FAST + 1]; /* for each family; NULL for none */
    struct program_entry *_Atomic programs[LIBRARY_BUCKETS];
    struct codegen_entry *_Atomic codegen_cache[LIBRARY_BUCKETS];
    struct test_run *_Atomic pending_tests; /* self-tests that a call could not wait for */

    struct repeat_table *repeats;
} library;

/* NULL, with the error set, if the device is NULL or the environment cannot be read. */
library *library_of(ferry_site site, ferry_device *device);

struct job;
/* If this fails, only the job's `status` may be read, and there is nothing to end. */
bool library_begin_job(struct job *work, ferry_site site, ferry_stream *stream, const char *name);

#endif

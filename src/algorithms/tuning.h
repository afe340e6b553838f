/* Tile parameters. Each algorithm has one table of them, whose defaults ferry_set_tuning and FERRY_TUNING replace:
 *
 *     static const tunable threads = {"scan.threads", .cpu = 1, .portable = 256, .fast = 256,
 *                                     .least = 1, .most = 1024};
 *
 * The algorithm still fits the values to the device: job_block_threads, and info->local_memory_bytes. */
#ifndef FERRY_ALGORITHMS_TUNING_H
#define FERRY_ALGORITHMS_TUNING_H

#include "algorithms/job.h"

typedef struct {
    const char *name; /* "ALGORITHM.PARAMETER" */
    size_t cpu, portable, fast;
    size_t least, most; /* of a replacement */
} tunable;

/* Gives each row of an algorithm's whole table its value for this job's family. If a setting is refused, the job fails
 * and the values are still usable. */
void tuning_read(job *work, const tunable *table, size_t count, size_t *values);

/* `origin` is what a message calls the text. */
ferry_status tuning_replace(ferry_site site, library *state, const char *settings, const char *origin);
void tuning_release_all(library *state);

/* Loads what ferry_tune_library chose, from the store of program/tuning_results.h. It applies to an algorithm for which
 * the user sets nothing. */
void tuning_recall(library *state);
/* Replaces what is remembered for one algorithm in the current family. It applies from now on even if it cannot be
 * stored, which is FERRY_ERR_IO. */
ferry_status tuning_remember(library *state, const char *algorithm, const char *settings);
/* Makes this thread's calls use the defaults and `settings` alone, until it is called with NULL. */
ferry_status tuning_try(const char *settings);
bool tuning_is_being_tried(void);

#endif

/* A loop makes the same call again and again, and checking it takes the host longer than the launch that results. So a
 * call that came to one launch on device memory is remembered, and its repeats go straight to that launch. */
#ifndef FERRY_ALGORITHMS_REPEAT_H
#define FERRY_ALGORITHMS_REPEAT_H

#include "algorithms/inputs.h"

enum {
    REPEAT_MOST_ARGUMENTS = 24
};

typedef struct {
    ferry_program *program;
    const char *kernel;
    ferry_grid grid;
    const void *zeros; /* from job_zeros; NULL if it takes none */
    size_t count;
    ferry_arg args[REPEAT_MOST_ARGUMENTS];
} repeated_launch;

/* One call, from its look-up to its end. */
typedef struct repeat {
    codegen_key key;
    const void *pointers[FERRY_MAX_INPUTS + 3]; /* the caller's */
    size_t pointer_count;
    repeated_launch launch;
} repeat;

/* For an algorithm's `identify`, which must add all that its call depends on. */
void repeat_add_number(repeat *call, uint64_t number);
void repeat_add_text(repeat *call, const char *words_or_null);
void repeat_add_pointer(repeat *call, const void *pointer);
/* False for inputs that need more than the launch. */
bool repeat_add_inputs(repeat *call, const input_options *given);

/* Returns whether the call was a repeat, which is then queued. Otherwise it may set `work->repeat` to `room`. */
bool repeat_queue(job *work, const void *options, repeat *room);
/* For each launch of a job whose `repeat` is set. A job that queues anything else must set that to NULL. */
void repeat_note_launch(job *work, ferry_program *program, const char *kernel, ferry_grid grid, const ferry_arg *args,
                        size_t count);
/* For a job that has succeeded. */
void repeat_remember(const job *work);

/* Release it with free. NULL if the host has no memory. */
struct repeat_table *repeat_create_table(void);

#endif

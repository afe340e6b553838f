/* Tuning: find the block and the macros with which a kernel runs fastest on this device, and remember them.
 *
 *     ferry_tune(s, blur, ferry_at_least(w, h), NULL, .args = {ferry_out(dst, n), ferry_in(src, n), ferry_arg_of(w)},
 *                .parameters = {"UNROLL=1,2,4,8"}, .limit_seconds = 5);
 *
 * From then on, in any process that shares the cache, a build of the same source with the same options uses the
 * tuned macros, and a launch that leaves its block to Ferry uses the tuned block if that fits its grid. */
#ifndef FERRY_TUNE_H
#define FERRY_TUNE_H

#include <ferry/launch.h>

/* The most macros in one search. */
#define FERRY_MAX_TUNED_PARAMETERS 8

/* The outcome of a trial, which is the test of one variant. */
typedef enum ferry_trial_verdict {
    FERRY_TRIAL_TIMED,
    FERRY_TRIAL_WRONG,     /* its output differs from the default's */
    FERRY_TRIAL_NOT_BUILT, /* it does not compile */
    FERRY_TRIAL_REFUSED    /* it cannot be launched, as with too much local memory */
} ferry_trial_verdict;

/* One choice of macros and block, with its time. */
typedef struct ferry_variant {
    char settings[768]; /* where it differs from the default: "-DTILE=16 -DUNROLL=4", or "scan.threads=128" */
    size_t block[3];    /* zeros if the block is the default's */
    double seconds;     /* of one run, by the device's clock; 0 if it was rejected */
} ferry_variant;

/* Valid during the call that gets it. Ferry may add members at the end. */
typedef struct ferry_trial {
    size_t number; /* from 1, which is the default */
    ferry_variant variant;
    ferry_trial_verdict verdict;
    const char *reason; /* one line on why it was rejected, or "" */
    bool leads;         /* it is the fastest so far */
} ferry_trial;

/* Runs on the calling thread after each trial. Any status but FERRY_OK ends the tuning with that status, and nothing
 * is stored. */
typedef ferry_status ferry_tune_progress(const ferry_trial *trial, void *user);

/* A tuning result. */
typedef struct ferry_tune_result {
    ferry_variant winner; /* the default, unless another is at least 2% faster when the two are timed again */
    double default_seconds;
    size_t tried;
    size_t rejected;
    bool complete; /* every variant was tried within the time */
} ferry_tune_result;

typedef struct ferry_tune_options {
    size_t struct_size;
    /* As for ferry_launch_args; ferry_arg_of makes one from a number or a pointer. A plain pointer stands for its whole
     * allocation. Give results as ferry_out, so that a variant that skips elements is caught. */
    ferry_arg args[FERRY_MAX_ARGUMENTS];
    /* Macros with up to 32 values each, as "TILE=8,16,32". The source gives each a default under #ifndef. */
    const char *parameters[FERRY_MAX_TUNED_PARAMETERS];
    double limit_seconds; /* no trial starts later than this; by default 10 */
    /* A float or double may differ from the default's x by absolute_tolerance + tolerance |x|. All else must match. */
    double tolerance;
    double absolute_tolerance;
    bool dry_run; /* do not store the result */
    ferry_tune_progress *progress;
    void *user;
} ferry_tune_options;

/* Waits for the stream, then times variants of the kernel on copies of the data, so yours is not changed. The default
 * variant has none of the macros set, and the others must match its output. Blocks are searched too, unless the grid or
 * the kernel sets one. `result` may be NULL.
 *
 * If the tuned macros differ from this program's, build it again to get them. If the result cannot be stored, the call
 * fails with FERRY_ERR_IO and `result` still holds it. A variant's error does not fail the stream. */
FERRY_API ferry_status ferry_tune_at(ferry_site site, ferry_stream *stream, ferry_kernel *kernel, ferry_grid grid,
                                     ferry_tune_result *result, size_t struct_size, const ferry_tune_options *options);
#define ferry_tune(stream, kernel, grid, result, ...)                                  \
    ferry_tune_at(FERRY_HERE, stream, kernel, grid, result, sizeof(ferry_tune_result), \
                  FERRY_OPTIONS(ferry_tune_options, __VA_ARGS__))

/* Deletes the program's tuning results. It loses its tuned blocks now, and its tuned macros when it is built again. */
FERRY_API ferry_status ferry_forget_tuning_at(ferry_site site, ferry_program *program);
#define ferry_forget_tuning(program) ferry_forget_tuning_at(FERRY_HERE, program)

/* The names of the algorithms that ferry_tune_library takes, such as "scan". NULL after the last. */
FERRY_API const char *ferry_tunable_algorithm(size_t index);

typedef struct ferry_tune_library_options {
    size_t struct_size;
    const char *algorithm;
    size_t count;         /* of the elements that it is tuned on, at least 4,096; by default 2^25, or 2^22 on a CPU */
    double limit_seconds; /* no trial starts later than this; by default 10 */
    bool dry_run;         /* do not store the result */
    bool forget;          /* search nothing, and go back to the defaults */
    ferry_tune_progress *progress;
    void *user;
} ferry_tune_library_options;

/* As ferry_tune, for one of Ferry's own algorithms in the device's family of kernels. Later calls use the result,
 * unless FERRY_TUNING or ferry_set_tuning sets one of that algorithm's parameters. */
FERRY_API ferry_status ferry_tune_library_at(ferry_site site, ferry_device *device, ferry_tune_result *result,
                                             size_t struct_size, const ferry_tune_library_options *options);
#define ferry_tune_library(device, result, ...)                                  \
    ferry_tune_library_at(FERRY_HERE, device, result, sizeof(ferry_tune_result), \
                          FERRY_OPTIONS(ferry_tune_library_options, __VA_ARGS__))

#endif

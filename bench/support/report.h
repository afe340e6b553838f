/* Timing and reporting for every benchmark: each figure stands beside its baseline from the same run. */
#ifndef FERRY_BENCH_REPORT_H
#define FERRY_BENCH_REPORT_H

#include <ferry.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Reads the command line (--json, --quick, --device SELECTOR, and words that choose groups) and opens the device. */
ferry_device *bench_begin(int argc, char **argv);
/* The same hardware again, with so many threads for a large copy. */
ferry_device *bench_open_with_threads(const ferry_device *device, unsigned copy_threads);
/* Closes the device and the report. Returns the exit status. */
int bench_end(ferry_device *device);

/* Whether the command line asks for this group of figures. */
bool bench_wants(const char *group);
/* --quick: small sizes and few rounds, to see that the benchmark works. */
bool bench_is_quick(void);

/* Each stops the benchmark with a message, so that a wrong result never gets a figure. */
__attribute__((noreturn)) void bench_stop_at(ferry_site site, const char *what);
#define bench_require(holds, what) ((holds) ? (void)0 : bench_stop_at(FERRY_HERE, what))
#define bench_ok(status) bench_require((status) == FERRY_OK, "a call succeeds")

/* The next 32 bits of a fixed sequence, for data that is the same in every run. Any `state` will do to start. */
static inline uint32_t bench_random(uint64_t *state)
{
    *state = *state * 6364136223846793005U + 1442695040888963407U;
    return (uint32_t)(*state >> 32);
}

double bench_now(void);
/* Sorts the samples. */
double bench_median(double *samples, size_t count);

/* One side of a comparison. `run` returns once its work has finished. `prepare`, if set, runs before it and is not
 * timed. */
typedef struct bench_side {
    const char *name;
    void (*run)(void *context);
    void *context;
    void (*prepare)(void *context);
} bench_side;

/* The median seconds of one run of each side. After a warm-up they take turns, so that drift affects all alike. */
void bench_time(const bench_side *sides, size_t count, unsigned rounds, double *seconds);

typedef struct bench_figure {
    const char *name;
    double seconds;
    const char *baseline; /* NULL if there is none */
    double baseline_seconds;
    double amount;    /* the bytes, elements or operations in one run; 0 to show times alone */
    const char *unit; /* of 10^9 of those a second, such as "GB/s" */
    double target;    /* the least ratio to the baseline's speed that is wanted, or 0 */
} bench_figure;

void bench_report(const bench_figure *figure);

#ifdef __cplusplus
}
#endif

#endif

/* For figures that need a process of their own. */
#ifndef FERRY_BENCH_CHILD_H
#define FERRY_BENCH_CHILD_H

#include <ferry.h>

typedef struct {
    double printed; /* the seconds that it printed */
    double process; /* from its start to its end */
} bench_child_times;

/* Makes the programs that this one starts open the same device. */
void bench_pass_on(const ferry_device *device);
/* Runs a program that checks its own result and prints one time. `words` starts with its path, and ends in NULL. */
bench_child_times bench_run_child(char *const *words);

#endif

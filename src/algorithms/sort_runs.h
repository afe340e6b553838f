/* The sort of arrays that do not fit the device. */
#ifndef FERRY_ALGORITHMS_SORT_RUNS_H
#define FERRY_ALGORITHMS_SORT_RUNS_H

#include "algorithms/operand.h"

/* `values` may be empty. Arrays that are all in device memory never count: their owner has chosen where they are. */
bool sort_needs_runs(job *work, const operand *keys, const operand *values);

/* Queues it: the device sorts runs that fit, and the host merges them. The arrays change only in the last step. */
void sort_by_runs(job *work, const ferry_sort_options *call, const operand *keys, const operand *values);

#endif

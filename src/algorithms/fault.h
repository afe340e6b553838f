/* Bad data that only a kernel can see, such as an index out of range. The kernel stores its position plus one in a word
 * of device memory, and the stream reads that in order, so the call need not wait. */
#ifndef FERRY_ALGORITHMS_FAULT_H
#define FERRY_ALGORITHMS_FAULT_H

#include "algorithms/job.h"

/* The word, zeroed. */
uint64_t *fault_watch(job *work);
/* Queues the check, which fails the stream with "NAME: ARRAY[position] COMPLAINT". */
void fault_report(job *work, const uint64_t *word, const char *array, const char *complaint_format, ...)
    FERRY_PRINTF_(4);

#endif

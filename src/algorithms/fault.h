/* Bad data that only a kernel can see, such as an index out of range: the host's side of cl/kernels/fault.h. The kernel
 * leaves the position in a word that the stream looks at once it has passed the launch, so nothing waits for it. */
#ifndef FERRY_ALGORITHMS_FAULT_H
#define FERRY_ALGORITHMS_FAULT_H

#include "algorithms/job.h"

/* A zeroed one reports nothing: a kernel that is given it skips bad data. */
typedef struct {
    error_word *word;
    uint64_t *words; /* where kernels find it */
    uint32_t number; /* among those, from 1 */
} fault;

/* Each must be followed by fault_report, even if the job has failed. A call may have several. */
fault fault_watch(job *work);
/* Queues the check, which fails the stream with "NAME: ARRAY[position] COMPLAINT". Accepts zero. */
void fault_report(job *work, const fault *watched, const char *array, const char *complaint_format, ...)
    FERRY_PRINTF_(4);

/* For a kernel's FAULT_PARAMETERS. */
#define FAULT_ARGUMENTS(watched) \
    (watched)->words ? ferry_inout((watched)->words, (watched)->number) : ferry_null(), (watched)->number

/* The same, into an array. Returns how many they are. */
static inline size_t fault_add_arguments(const fault *watched, ferry_arg *args)
{
    args[0] = watched->words ? ferry_inout(watched->words, watched->number) : ferry_null();
    args[1] = ferry_arg_unsigned(watched->number);
    return 2;
}

#endif

/* Reports of bad data, such as an index out of range: the kernel's side of src/algorithms/fault.h.
 *
 *     FAULT_PARAMETERS(name)          among the parameters of a kernel or a function
 *     FAULT_ARGUMENTS(name)           passes them on
 *     IS_WATCHED(name)                whether the host wants to know
 *     REPORT_FAULT(name, position)    fails the stream's next wait with one of the positions reported */
#ifndef FERRY_KERNELS_FAULT_H
#define FERRY_KERNELS_FAULT_H

#define FAULT_PARAMETERS(name) global ulong *name##_words, uint name##_number
#define FAULT_ARGUMENTS(name) name##_words, name##_number
#define IS_WATCHED(name) (name##_number != 0)
#define REPORT_FAULT(name, position)                                 \
    do {                                                             \
        if (IS_WATCHED(name))                                        \
            name##_words[name##_number - 1] = (ulong)(position) + 1; \
    } while (false)

#endif

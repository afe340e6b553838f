/* A scan's initial value. */
#ifndef FERRY_KERNELS_INITIAL_H
#define FERRY_KERNELS_INITIAL_H

#include <ferry/kernels/chain_layout.h>
#include <ferry/kernels/operator.h>
#include <ferry/kernels/scan_storage.h>

/* `start` says where it is. */
FERRY_INLINE accumulator after_initial(accumulator total, uint start, accumulator number, global const RESULT *memory)
{
    return start == SCAN_FROM_NOTHING
               ? total
               : combine(admit(start == SCAN_FROM_MEMORY ? FROM_RESULT(*memory) : number), total);
}

#endif

#include <ferry/block.h>

/* One block turns one row of scores into probabilities, and adds the row's entropy to a total. */
kernel FERRY_WARP_KERNEL void softmax(global float *rows, uint width, global float *entropy)
{
    FERRY_BLOCK_BEGIN(block);
    global float *row = rows + get_group_id(0) * width;

    /* Threads may leave these loops at different times, but all of them reach each block operation. */
    float highest = -INFINITY;
    for (uint i = ferry_thread_index(); i < width; i += ferry_thread_count())
        highest = fmax(highest, row[i]);
    highest = ferry_block_max(block, highest);

    float sum = 0;
    for (uint i = ferry_thread_index(); i < width; i += ferry_thread_count())
        sum += exp(row[i] - highest);
    sum = ferry_block_sum(block, sum);

    float own_entropy = 0;
    for (uint i = ferry_thread_index(); i < width; i += ferry_thread_count()) {
        const float logarithm = row[i] - highest - log(sum);
        row[i] = exp(logarithm);
        own_entropy -= row[i] * logarithm;
    }
    own_entropy = ferry_block_sum(block, own_entropy);
    if (ferry_thread_index() == 0)
        ferry_atomic_add(entropy, own_entropy);
}

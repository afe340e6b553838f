/* One thread for each row of scores, in which a token attends to itself and to those before it. */
kernel void causal_softmax(global half *shares, global const float *scores, uint tokens)
{
    const size_t first = get_global_id(0) * tokens;
    const uint seen = get_global_id(0) % tokens + 1;
    float highest = -INFINITY, total = 0;
    for (uint i = 0; i < seen; i++)
        highest = fmax(highest, scores[first + i]);
    for (uint i = 0; i < seen; i++)
        total += exp(scores[first + i] - highest);
    for (uint i = 0; i < tokens; i++)
        vstore_half(i < seen ? exp(scores[first + i] - highest) / total : 0, first + i, shares);
}

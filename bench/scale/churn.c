#include "scale/churn.h"

#include <stdlib.h>

const char churn_source[] = "kernel void churn(global uint *out, global const uint *in, uint count, uint rounds,\n"
                            "                  uint factor, ulong first, ulong costly_from)\n"
                            "{\n"
                            "    const uint i = get_global_id(0);\n"
                            "    if (i >= count)\n"
                            "        return;\n"
                            "    uint x = in[i];\n"
                            "    for (uint left = first + i < costly_from ? rounds : 16 * rounds; left > 0; left--)\n"
                            "        x = x * factor + 1;\n"
                            "    out[i] = x;\n"
                            "}\n";

ferry_kernel *churn_build(ferry_device *device)
{
    return ferry_kernel_get(ferry_build_text(device, churn_source, NULL), "churn");
}

void churn_fill(uint32_t *items, size_t count)
{
    for (size_t i = 0; i < count; i++)
        items[i] = (uint32_t)i;
}

uint32_t *churn_array(size_t count)
{
    uint32_t *items = malloc(count * sizeof *items);
    bench_require(items != NULL, "there is memory for an array");
    if (items)
        churn_fill(items, count);
    return items;
}

ferry_status churn_work(const ferry_chunk *chunk, void *user)
{
    const churn_job *job = user;
    return ferry_launch(chunk->stream, job->kernels[chunk->member], ferry_with_block(ferry_at_least(chunk->count), 256),
                        chunk->arrays[1], chunk->arrays[0], chunk->count, job->rounds, CHURN_FACTOR, chunk->first,
                        job->costly_from);
}

static size_t count_wrong(const churn_job *job, size_t first, size_t end, unsigned rounds)
{
    uint32_t factor = 1;
    uint32_t offset = 0;
    for (unsigned round = 0; round < rounds; round++) {
        factor *= CHURN_FACTOR;
        offset = offset * CHURN_FACTOR + 1;
    }
    size_t wrong = 0;
    for (size_t i = first; i < end; i++) {
        wrong += job->out[i] != job->in[i] * factor + offset;
        job->out[i] = 0;
    }
    return wrong;
}

void churn_check(const churn_job *job)
{
    const size_t cheap = job->costly_from < job->count ? job->costly_from : job->count;
    bench_require(count_wrong(job, 0, cheap, job->rounds) + count_wrong(job, cheap, job->count, 16 * job->rounds) == 0,
                  "every item is right");
}

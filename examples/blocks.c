/* Threads that work together: a sum for each block, through local memory. */
#include <ferry.h>

#include <stdio.h>

#define N 1000
#define BLOCK 128
#define BLOCKS ((N + BLOCK - 1) / BLOCK)

int main(void)
{
    static uint32_t values[N];
    static uint32_t totals[BLOCKS];
    static uint32_t expected[BLOCKS];
    for (uint32_t i = 0; i < N; i++) {
        values[i] = i * i;
        expected[i / BLOCK] += values[i];
    }

    ferry_device *gpu = ferry_open(NULL);
    ferry_stream *s = ferry_default_stream(gpu);
    ferry_kernel *block_sums = ferry_kernel_get(ferry_build_file(gpu, "blocks.cl", NULL), "block_sums");
    ferry_launch(s, block_sums, ferry_blocks(BLOCKS, BLOCK), ferry_out(totals, BLOCKS), ferry_in(values, N), N,
                 ferry_local(BLOCK * sizeof(uint32_t)));
    if (ferry_close(gpu) != FERRY_OK) {
        fprintf(stderr, "%s\n", ferry_last_error());
        return 1;
    }

    int wrong = 0;
    for (int block = 0; block < BLOCKS; block++)
        wrong += totals[block] != expected[block];
    printf("blocks: %d of %d totals are wrong\n", wrong, BLOCKS);
    return wrong != 0;
}

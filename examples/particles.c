/* Particles are sorted into cells, as a simulation does before it looks for neighbours. That gives the mass in each
 * occupied cell, and where every cell's particles start. */
#include <ferry.h>

#include <stdio.h>

#define N 20000
#define CELLS 4096 /* on a square of 64 by 64 */

typedef struct {
    float x, y, mass;
} particle;

int main(void)
{
    static particle given[N];
    for (size_t i = 0; i < N; i++)
        given[i] = (particle){(float)(i * i % 1009) / 16, (float)(i * 7 % 509) / 8, (float)(1 + i % 3)};

    ferry_device *gpu = ferry_open(NULL);
    ferry_stream *s = ferry_default_stream(gpu);
    uint32_t *cell = ferry_scratch(s, N * sizeof *cell);
    uint32_t *order = ferry_scratch(s, N * sizeof *order);
    particle *sorted = ferry_scratch(s, sizeof given);
    ferry_map(s, .out = cell, .type = FERRY_U32, .count = N, .expression = "(uint)y * 64 + (uint)x",
              .inputs = {ferry_member("x", given, x), ferry_member("y", given, y)});
    ferry_map(s, .out = order, .type = FERRY_U32, .count = N, .expression = "i");
    ferry_sort_with(s, .type = FERRY_U32, .keys = cell, .count = N, .value_type = FERRY_U32, .values = order);
    ferry_gather(s, .out = sorted, .element_bytes = sizeof *sorted, .in = given, .indices = order,
                 .index_type = FERRY_U32, .count = N, .bound = N);

    static uint32_t occupied[CELLS];
    static float totals[CELLS];
    uint64_t runs = 0;
    ferry_reduce_by_key(s, .out = totals, .type = FERRY_F32, .count = N, .keys = cell, .key_type = FERRY_U32,
                        .out_keys = occupied, .runs = &runs, .capacity = CELLS, .expression = "m",
                        .inputs = {ferry_member("m", sorted, mass)});

    /* Cell c has the particles from starts[c] up to starts[c + 1]. */
    static uint32_t starts[CELLS + 1];
    ferry_map(s, .out = starts, .type = FERRY_U32, .count = CELLS + 1, .expression = "i");
    ferry_search(s, .out = starts, .index_type = FERRY_U32, .type = FERRY_U32, .in = starts, .count = CELLS + 1,
                 .sorted = cell, .sorted_count = N);
    ferry_free(cell);
    ferry_free(order);
    ferry_free(sorted);
    if (ferry_close(gpu) != FERRY_OK) {
        fprintf(stderr, "%s\n", ferry_last_error());
        return 1;
    }

    static float expected_mass[CELLS];
    static uint32_t expected_count[CELLS];
    for (size_t i = 0; i < N; i++) {
        const size_t c = (size_t)given[i].y * 64 + (size_t)given[i].x;
        expected_mass[c] += given[i].mass;
        expected_count[c]++;
    }
    int wrong = 0;
    size_t run = 0;
    for (size_t c = 0; c < CELLS; c++) {
        wrong += starts[c + 1] - starts[c] != expected_count[c];
        if (expected_count[c] == 0)
            continue;
        wrong += occupied[run] != c || totals[run] != expected_mass[c];
        run++;
    }
    printf("particles: %zu cells are occupied, and %d are wrong\n", (size_t)runs, wrong);
    return wrong != 0 || run != runs;
}

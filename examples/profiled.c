/* The same work twice: as a first attempt, and as the profile advises. To see the difference:
 *
 *     FERRY_PROFILE=1 FERRY_TRACE=trace.json ./profiled && ferry report trace.json
 */
#include <ferry.h>

#include <stdio.h>
#include <string.h>

#define N (1 << 21)
#define PARTS 4
#define STEPS 5

static uint32_t values[N];
static uint32_t weights[N];

/* Each step uploads both arrays, and downloads one. */
static void first_attempt(ferry_device *gpu, ferry_kernel *stir, unsigned rounds)
{
    ferry_stream *s = ferry_default_stream(gpu);
    for (int step = 0; step < STEPS; step++) {
        ferry_launch(s, stir, ferry_at_least(N), ferry_inout(values, N), ferry_in(weights, N), N, rounds);
        ferry_wait(s);
    }
}

/* Each part goes up once, while the last is worked on, and stays for all the steps. */
static void as_advised(ferry_device *gpu, ferry_kernel *stir, unsigned rounds)
{
    const size_t n = N / PARTS;
    const size_t bytes = n * sizeof *values;
    ferry_stream *uploads = ferry_default_stream(gpu);
    ferry_stream *work = ferry_stream_create(gpu);
    for (size_t first = 0; first < N; first += n) {
        uint32_t *part = ferry_alloc(gpu, FERRY_MEM_DEVICE, bytes);
        uint32_t *its_weights = ferry_alloc(gpu, FERRY_MEM_DEVICE, bytes);
        ferry_copy(uploads, part, values + first, bytes);
        ferry_copy(uploads, its_weights, weights + first, bytes);
        ferry_after(work, ferry_record(uploads));
        for (int step = 0; step < STEPS; step++)
            ferry_launch(work, stir, ferry_at_least(n), part, its_weights, n, rounds);
        ferry_copy(work, values + first, part, bytes);
        ferry_free(part);
        ferry_free(its_weights);
    }
    ferry_wait(work);
    ferry_stream_release(work);
}

int main(int argc, char **argv)
{
    for (uint32_t i = 0; i < N; i++)
        weights[i] = i;

    /* Behave like a GPU with its own memory, so that a CPU shows the copies too. */
    ferry_device *gpu = ferry_open_with(.discrete = true);
    ferry_kernel *stir = ferry_kernel_get(ferry_build_file(gpu, "profiled.cl", NULL), "stir");
    const bool is_quick = argc > 1 && strcmp(argv[1], "--quick") == 0;
    const unsigned rounds = stir && !is_quick && ferry_device_describe(gpu)->kind == FERRY_DISCRETE_GPU ? 8000 : 2;

    /* A first use pins memory and starts threads, which would blur the comparison. */
    as_advised(gpu, stir, rounds);
    as_advised(gpu, stir, rounds);
    ferry_profile_reset(gpu);

    ferry_range_begin(gpu, "first attempt");
    first_attempt(gpu, stir, rounds);
    ferry_range_end(gpu);

    ferry_range_begin(gpu, "as advised");
    as_advised(gpu, stir, rounds);
    ferry_range_end(gpu);

    if (ferry_close(gpu) != FERRY_OK) {
        fprintf(stderr, "%s\n", ferry_last_error());
        return 1;
    }
    int wrong = 0;
    for (uint32_t i = 0; i < N; i++)
        wrong += values[i] != 4 * STEPS * rounds * i;
    printf("profiled: %d of %d results are wrong\n", wrong, N);
    return wrong != 0;
}

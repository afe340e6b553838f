/* Every algorithm, at the sizes and settings that lead to each of its kernels. */
#include "trial.h"

#include <string.h>

static ferry_status check_map(trial *on)
{
    for (size_t i = 0; i < on->count; i++)
        on->expected[i] = on->in[i] ^ (uint32_t)i;
    ferry_map(on->stream, .out = on->out, .type = FERRY_U32, .in = on->in, .count = on->count, .expression = "x ^ i");
    return trial_compare(on, "x ^ i", on->count);
}

static ferry_status check_gather(trial *on)
{
    uint32_t *backwards = ferry_alloc(on->device, FERRY_MEM_PINNED, on->count * sizeof *backwards);
    if (!backwards)
        return ferry_last_status();
    for (size_t i = 0; i < on->count; i++) {
        backwards[i] = (uint32_t)(on->count - 1 - i);
        on->expected[i] = on->in[backwards[i]];
    }
    const ferry_indexed_options *copy =
        FERRY_OPTIONS(ferry_indexed_options, .out = on->out, .type = FERRY_U32, .in = on->in, .indices = backwards,
                      .index_type = FERRY_U32, .count = on->count, .bound = on->count);
    ferry_gather_at(FERRY_HERE, on->stream, copy);
    TRY(trial_compare(on, "gather", on->count));
    ferry_scatter_at(FERRY_HERE, on->stream, copy);
    return trial_compare(on, "scatter", on->count);
}

static uint32_t sum_between(const trial *on, size_t first, size_t end)
{
    uint32_t sum = 0;
    for (size_t i = first; i < end; i++)
        sum += on->in[i];
    return sum;
}

static ferry_status check_reduce(trial *on)
{
    on->expected[0] = sum_between(on, 0, on->count);
    ferry_sum(on->stream, FERRY_U32, on->out, on->in, on->count);
    TRY(trial_compare(on, "sum", 1));

    size_t least = 0;
    for (size_t i = 0; i < on->count; i++)
        least = on->in[i] < on->in[least] ? i : least;
    uint64_t index = FERRY_NO_INDEX;
    ferry_reduce(on->stream, .out = on->out, .type = FERRY_U32, .in = on->in, .count = on->count, .op = FERRY_OP_MIN,
                 .index = &index);
    TRY(ferry_wait(on->stream));
    on->out[1] = (uint32_t)index;
    on->expected[0] = on->in[least];
    on->expected[1] = (uint32_t)least;
    return trial_compare(on, "the minimum and its index", 2);
}

static ferry_status check_segments(trial *on)
{
    enum {
        SEGMENTS = 100
    };
    /* Empty and short ones, and one that is long enough to be summed in spans. */
    uint32_t offsets[SEGMENTS + 1] = {[SEGMENTS] = (uint32_t)on->count};
    for (size_t i = 0; i < SEGMENTS; i++)
        offsets[i] = (uint32_t)(i * i / 8);
    for (size_t i = 0; i < SEGMENTS; i++)
        on->expected[i] = sum_between(on, offsets[i], offsets[i + 1]);
    ferry_reduce(on->stream, .out = on->out, .type = FERRY_U32, .in = on->in, .count = on->count, .segments = SEGMENTS,
                 .offsets = offsets, .offset_type = FERRY_U32);
    return trial_compare(on, "sums of segments", SEGMENTS);
}

static ferry_status check_scan(trial *on)
{
    on->expected[0] = 0;
    for (size_t i = 1; i < on->count; i++)
        on->expected[i] = on->expected[i - 1] + on->in[i - 1];
    ferry_prefix_sum(on->stream, FERRY_U32, on->out, on->in, on->count);
    TRY(trial_compare(on, "prefix sum", on->count));
    TRY(ferry_set_tuning(on->device, "scan.single_pass=0"));
    ferry_prefix_sum(on->stream, FERRY_U32, on->out, on->in, on->count);
    return trial_compare(on, "prefix sum in two passes", on->count);
}

static ferry_status select_odd(trial *on, const char *what)
{
    size_t odd = 0;
    for (size_t i = 0; i < on->count; i++) {
        if (on->in[i] & 1)
            on->expected[odd++] = on->in[i];
    }
    uint64_t selected = 0;
    ferry_select(on->stream, .out = on->out, .type = FERRY_U32, .in = on->in, .count = on->count, .predicate = "x & 1",
                 .selected = &selected);
    TRY(trial_compare(on, what, odd));
    return selected == odd ? FERRY_OK
                           : failure(FERRY_ERR_DRIVER, "%s: counted %zu of %zu", what, (size_t)selected, odd);
}

static ferry_status check_select(trial *on)
{
    TRY(select_odd(on, "odd numbers"));
    TRY(ferry_set_tuning(on->device, "select.single_pass=0"));
    return select_odd(on, "odd numbers in two passes");
}

static ferry_status check_histogram(trial *on)
{
    /* The first fits in local memory, and the second does not. */
    const size_t sizes[] = {100, 20000};
    const uint16_t *samples = (const uint16_t *)on->in;
    for (size_t size = 0; size < COUNT_OF(sizes); size++) {
        const size_t bins = sizes[size];
        memset(on->expected, 0, bins * sizeof *on->expected);
        for (size_t i = 0; i < 2 * on->count; i++) {
            const uint16_t sample = (uint16_t)(on->in[i / 2] >> (i % 2 * 16));
            if (sample < bins)
                on->expected[sample]++;
        }
        ferry_histogram(on->stream, .type = FERRY_U16, .in = samples, .count = 2 * on->count, .counts = on->out,
                        .bins = bins);
        TRY(trial_compare(on, words_from("%zu bins", bins).words, bins));
    }
    return FERRY_OK;
}

/* Each value is its key's first place, so a stable counting sort gives the values that must come out. */
static ferry_status sort_pairs(trial *on, uint16_t *keys, size_t count)
{
    static uint32_t places[UINT16_MAX + 2];
    memset(places, 0, sizeof places);
    for (size_t i = 0; i < count; i++) {
        keys[i] = (uint16_t)on->in[i];
        on->out[i] = (uint32_t)i;
        places[keys[i] + 1]++;
    }
    for (size_t key = 1; key < COUNT_OF(places); key++)
        places[key] += places[key - 1];
    for (size_t i = 0; i < count; i++)
        on->expected[places[keys[i]]++] = (uint32_t)i;
    ferry_sort_with(on->stream, .type = FERRY_U16, .keys = keys, .count = count, .value_type = FERRY_U32,
                    .values = on->out);
    TRY(trial_compare(on, words_from("the values of %zu pairs", count).words, count));
    for (size_t i = 0; i < count; i++) {
        on->out[i] = keys[i];
        on->expected[i] = (uint16_t)on->in[on->expected[i]];
    }
    return trial_compare(on, words_from("the keys of %zu pairs", count).words, count);
}

static ferry_status check_sort(trial *on)
{
    if (on->info->max_block_threads < 256)
        return trial_skip(on, "the sort needs blocks of 256 threads");
    uint16_t *keys = ferry_alloc(on->device, FERRY_MEM_PINNED, on->count * sizeof *keys);
    if (!keys)
        return ferry_last_status();
    TRY(sort_pairs(on, keys, 301));
    TRY(sort_pairs(on, keys, 20011));
    TRY(sort_pairs(on, keys, on->count));
    /* What a GPU does when a block stalls, when its atomics come out of order, and past 2^32 keys. */
    const char *const rare_paths[] = {"sort.patience=0", "sort.guess=0", "sort.wide=1"};
    for (size_t i = 0; on->is_gpu && i < COUNT_OF(rare_paths); i++) {
        errand_step(words_from("in this check, with %s", rare_paths[i]).words);
        TRY(ferry_set_tuning(on->device, rare_paths[i]));
        TRY(failure_within(sort_pairs(on, keys, on->count), rare_paths[i]));
    }
    return FERRY_OK;
}

typedef struct {
    size_t m, n, k;
    bool transposed;
} product;

/* Small whole numbers, so that the sums are exact in any order. */
static int factor(const trial *on, size_t place)
{
    return (int)(on->in[place % on->count] % 7) - 3;
}

static ferry_status multiply(trial *on, ferry_type type, product shape)
{
    const size_t m = shape.m;
    const size_t n = shape.n;
    const size_t k = shape.k;
    const size_t size = ferry_type_size(type);
    char *a = ferry_alloc(on->device, FERRY_MEM_PINNED, (m * k + k * n + m * n) * size);
    if (!a)
        return ferry_last_status();
    char *b = a + m * k * size;
    char *c = b + k * n * size;
    for (size_t i = 0; i < m * k + k * n + m * n; i++) {
        const double value = factor(on, i);
        memcpy(a + i * size, type == FERRY_F64 ? (const void *)&value : &(float){(float)value}, size);
    }
    ferry_gemm(on->stream, 2, 1, .type = type, .c = c, .a = a, .b = b, .m = m, .n = n, .k = k,
               .transpose_a = shape.transposed, .transpose_b = shape.transposed);
    TRY(ferry_wait(on->stream));
    for (size_t i = 0; i < m * n; i++) {
        int sum = factor(on, m * k + k * n + i);
        for (size_t j = 0; j < k; j++)
            sum += 2 * factor(on, shape.transposed ? j * m + i / n : i / n * k + j) *
                   factor(on, m * k + (shape.transposed ? i % n * k + j : j * n + i % n));
        const double got = type == FERRY_F64 ? ((const double *)(void *)c)[i] : ((const float *)(void *)c)[i];
        if (got != sum)
            return failure(FERRY_ERR_DRIVER, "%zu x %zu x %zu: element %zu is %g in place of %d", m, n, k, i, got, sum);
    }
    return ferry_free(a);
}

static ferry_status check_gemm(trial *on)
{
    TRY(ferry_set_tuning(on->device, "gemm.splits=1"));
    TRY(multiply(on, FERRY_F32, (product){131, 137, 67, false}));
    TRY(multiply(on, FERRY_F32, (product){131, 1, 270, false}));
    TRY(ferry_set_tuning(on->device, "gemm.splits=2"));
    return multiply(on, FERRY_F32, (product){33, 34, 270, true});
}

static ferry_status check_double_gemm(trial *on)
{
    if (!on->info->has_f64)
        return trial_skip(on, "the device has no double precision");
    return multiply(on, FERRY_F64, (product){131, 137, 67, false});
}

/* The tables of tiles differ between devices, and a row past the last is refused. */
static ferry_status multiply_with_each_tile(trial *on, ferry_type type)
{
    for (size_t row = 1;; row++) {
        const os_words tuning = words_from("gemm.choice=%zu", row);
        errand_step(words_from("in this check, with %s", tuning.words).words);
        TRY(ferry_set_tuning(on->device, tuning.words));
        const ferry_status status = multiply(on, type, (product){131, 137, 67, false});
        if (status != FERRY_OK)
            return status == FERRY_ERR_INVALID && row > 1 ? FERRY_OK : failure_within(status, tuning.words);
    }
}

static ferry_status check_tiles(trial *on)
{
    if (!on->is_gpu)
        return trial_skip(on, "only a GPU chooses among tiles");
    TRY(multiply_with_each_tile(on, FERRY_F32));
    return on->info->has_f64 ? multiply_with_each_tile(on, FERRY_F64) : FERRY_OK;
}

static ferry_status transpose(trial *on, size_t batches, size_t rows, size_t columns)
{
    const size_t each = rows * columns;
    for (size_t i = 0; i < batches * each; i++)
        on->expected[i] = on->in[i / each * each + i % rows * columns + i % each / rows];
    ferry_transpose_batch(on->stream, batches, .type = FERRY_U32, .out = on->out, .in = on->in, .rows = rows,
                          .columns = columns, .stride_in = each, .stride_out = each);
    return trial_compare(on, words_from("%zu of %zu x %zu", batches, rows, columns).words, batches * each);
}

static ferry_status check_transpose(trial *on)
{
    TRY(transpose(on, 1, 131, on->count / 131));
    return transpose(on, 99, 3, 5);
}

static ferry_status check_random(trial *on)
{
    /* Philox4x32-10 of a zero counter and key, as its authors publish it. */
    memcpy(on->expected, (const uint32_t[]){0x6627e8d5, 0xe169c58d, 0xbc57ac4c, 0x9b00dbd8}, 4 * sizeof(uint32_t));
    ferry_random_bits(on->stream, FERRY_U32, on->out, on->count, .seed = 0);
    TRY(ferry_wait(on->stream));
    memcpy(on->expected + 4, on->out + 4, (on->count - 4) * sizeof *on->out);
    TRY(trial_compare(on, "the first numbers", 4));
    memmove(on->expected, on->expected + 3, (on->count - 3) * sizeof *on->out);
    ferry_random_bits(on->stream, FERRY_U32, on->out, on->count - 3, .seed = 0, .first = 3);
    return trial_compare(on, "a sequence that starts in the middle", on->count - 3);
}

const check algorithm_checks[] = {
    {"map", check_map},
    {"gather", check_gather},
    {"reduce", check_reduce},
    {"segments", check_segments},
    {"scan", check_scan},
    {"select", check_select},
    {"histogram", check_histogram},
    {"sort", check_sort},
    {"gemm-f32", check_gemm},
    {"gemm-f64", check_double_gemm},
    {"gemm-tiles", check_tiles},
    {"transpose", check_transpose},
    {"random", check_random},
    {0},
};

/* Every algorithm, at the sizes and settings that lead to each of its kernels. */
#include "checks.h"

#include <string.h>

static ferry_status check_map(fixture *test)
{
    for (size_t i = 0; i < test->count; i++)
        test->expected[i] = test->in[i] ^ (uint32_t)i;
    ferry_map(test->stream, .out = test->out, .type = FERRY_U32, .in = test->in, .count = test->count,
              .expression = "x ^ i");
    return check_compare(test, "x ^ i", test->count);
}

static ferry_status check_gather(fixture *test)
{
    uint32_t *backwards = ferry_alloc(test->device, FERRY_MEM_PINNED, test->count * sizeof *backwards);
    if (!backwards)
        return ferry_last_status();
    for (size_t i = 0; i < test->count; i++) {
        backwards[i] = (uint32_t)(test->count - 1 - i);
        test->expected[i] = test->in[backwards[i]];
    }
    const ferry_indexed_options *copy =
        FERRY_OPTIONS(ferry_indexed_options, .out = test->out, .type = FERRY_U32, .in = test->in, .indices = backwards,
                      .index_type = FERRY_U32, .count = test->count, .bound = test->count);
    ferry_gather_at(FERRY_HERE, test->stream, copy);
    TRY(check_compare(test, "gather", test->count));
    ferry_scatter_at(FERRY_HERE, test->stream, copy);
    return check_compare(test, "scatter", test->count);
}

static uint32_t sum_between(const fixture *test, size_t first, size_t end)
{
    uint32_t sum = 0;
    for (size_t i = first; i < end; i++)
        sum += test->in[i];
    return sum;
}

static ferry_status check_reduce(fixture *test)
{
    test->expected[0] = sum_between(test, 0, test->count);
    ferry_sum(test->stream, FERRY_U32, test->out, test->in, test->count);
    TRY(check_compare(test, "sum", 1));

    size_t least = 0;
    for (size_t i = 0; i < test->count; i++)
        least = test->in[i] < test->in[least] ? i : least;
    uint64_t index = FERRY_NO_INDEX;
    ferry_reduce(test->stream, .out = test->out, .type = FERRY_U32, .in = test->in, .count = test->count,
                 .op = FERRY_OP_MIN, .index = &index);
    TRY(ferry_wait(test->stream));
    test->out[1] = (uint32_t)index;
    test->expected[0] = test->in[least];
    test->expected[1] = (uint32_t)least;
    return check_compare(test, "the minimum and its index", 2);
}

static ferry_status check_segments(fixture *test)
{
    enum {
        SEGMENTS = 100
    };
    /* Empty and short ones, and one that is long enough to be summed in spans. */
    uint32_t offsets[SEGMENTS + 1] = {[SEGMENTS] = (uint32_t)test->count};
    for (size_t i = 0; i < SEGMENTS; i++)
        offsets[i] = (uint32_t)(i * i / 8);
    for (size_t i = 0; i < SEGMENTS; i++)
        test->expected[i] = sum_between(test, offsets[i], offsets[i + 1]);
    ferry_reduce(test->stream, .out = test->out, .type = FERRY_U32, .in = test->in, .count = test->count,
                 .segments = SEGMENTS, .offsets = offsets, .offset_type = FERRY_U32);
    return check_compare(test, "sums of segments", SEGMENTS);
}

static ferry_status check_scan(fixture *test)
{
    test->expected[0] = 0;
    for (size_t i = 1; i < test->count; i++)
        test->expected[i] = test->expected[i - 1] + test->in[i - 1];
    ferry_prefix_sum(test->stream, FERRY_U32, test->out, test->in, test->count);
    TRY(check_compare(test, "prefix sum", test->count));
    TRY(ferry_set_tuning(test->device, "scan.single_pass=0"));
    ferry_prefix_sum(test->stream, FERRY_U32, test->out, test->in, test->count);
    return check_compare(test, "prefix sum in two passes", test->count);
}

static ferry_status select_odd(fixture *test, const char *what)
{
    size_t odd = 0;
    for (size_t i = 0; i < test->count; i++) {
        if (test->in[i] & 1)
            test->expected[odd++] = test->in[i];
    }
    uint64_t selected = 0;
    ferry_select(test->stream, .out = test->out, .type = FERRY_U32, .in = test->in, .count = test->count,
                 .predicate = "x & 1", .selected = &selected);
    TRY(check_compare(test, what, odd));
    return selected == odd ? FERRY_OK
                           : failure(FERRY_ERR_DRIVER, "%s: counted %zu of %zu", what, (size_t)selected, odd);
}

static ferry_status check_select(fixture *test)
{
    TRY(select_odd(test, "odd numbers"));
    TRY(ferry_set_tuning(test->device, "select.single_pass=0"));
    return select_odd(test, "odd numbers in two passes");
}

/* Sorted, in runs of 8 on average. */
static uint32_t *make_keys(const fixture *test)
{
    uint32_t *keys = ferry_alloc(test->device, FERRY_MEM_PINNED, test->count * sizeof *keys);
    for (size_t i = 0; keys && i < test->count; i++)
        keys[i] = i == 0 ? 0 : keys[i - 1] + (test->in[i] % 8 == 0);
    return keys;
}

static ferry_status check_keys(fixture *test)
{
    uint32_t *keys = make_keys(test);
    if (!keys)
        return ferry_last_status();
    memset(test->expected, 0, test->count * sizeof *test->expected);
    for (size_t i = 0; i < test->count; i++)
        test->expected[keys[i]] += test->in[i];
    ferry_reduce_by_key(test->stream, .out = test->out, .type = FERRY_U32, .in = test->in, .count = test->count,
                        .keys = keys, .key_type = FERRY_U32);
    TRY(check_compare(test, "sums by key", keys[test->count - 1] + 1));

    for (size_t i = 0; i < test->count; i++)
        test->expected[i] = i > 0 && keys[i] == keys[i - 1] ? test->expected[i - 1] : (uint32_t)i;
    ferry_search(test->stream, .out = test->out, .index_type = FERRY_U32, .type = FERRY_U32, .in = keys,
                 .count = test->count, .sorted = keys, .sorted_count = test->count);
    return check_compare(test, "search", test->count);
}

/* Rows get longer, and the last has most of the entries. Each entry is 1, so that the sums are exact. */
static ferry_status check_sparse(fixture *test)
{
    enum {
        ROWS = 300,
        COLUMNS = 4
    };
    const float x[COLUMNS] = {1, -2, 3, -1};
    uint32_t offsets[ROWS + 1] = {0};
    float sums[ROWS] = {0};
    uint8_t *indices = ferry_alloc(test->device, FERRY_MEM_PINNED, test->count);
    float *values = ferry_alloc(test->device, FERRY_MEM_PINNED, test->count * sizeof *values);
    if (!indices || !values)
        return ferry_last_status();
    for (uint32_t row = 0, k = 0; row < ROWS; offsets[++row] = k) {
        for (; k < test->count && (row == ROWS - 1 || k < row * row / 8); k++) {
            indices[k] = test->in[k] % COLUMNS;
            values[k] = 1;
            sums[row] += x[indices[k]];
        }
    }
    memcpy(test->expected, sums, sizeof sums);
    ferry_spmv(test->stream, .out = test->out, .type = FERRY_F32, .in = x, .rows = ROWS, .columns = COLUMNS,
               .count = test->count, .offsets = offsets, .indices = indices, .values = values, .index_type = FERRY_U8,
               .offset_type = FERRY_U32);
    return check_compare(test, "the bits of a sparse product", ROWS);
}

static ferry_status check_histogram(fixture *test)
{
    /* The first fits in local memory, and the second does not. */
    const size_t sizes[] = {100, 20000};
    const uint16_t *samples = (const uint16_t *)test->in;
    for (size_t size = 0; size < COUNT_OF(sizes); size++) {
        const size_t bins = sizes[size];
        memset(test->expected, 0, bins * sizeof *test->expected);
        for (size_t i = 0; i < 2 * test->count; i++) {
            const uint16_t sample = (uint16_t)(test->in[i / 2] >> (i % 2 * 16));
            if (sample < bins)
                test->expected[sample]++;
        }
        ferry_histogram(test->stream, .type = FERRY_U16, .in = samples, .count = 2 * test->count, .counts = test->out,
                        .bins = bins);
        TRY(check_compare(test, format_text("%zu bins", bins).text, bins));
    }
    return FERRY_OK;
}

/* Each value is its key's first place, so a stable counting sort gives the values that must come out. */
static ferry_status sort_pairs(fixture *test, uint16_t *keys, size_t count)
{
    static uint32_t places[UINT16_MAX + 2];
    memset(places, 0, sizeof places);
    for (size_t i = 0; i < count; i++) {
        keys[i] = (uint16_t)test->in[i];
        test->out[i] = (uint32_t)i;
        places[keys[i] + 1]++;
    }
    for (size_t key = 1; key < COUNT_OF(places); key++)
        places[key] += places[key - 1];
    for (size_t i = 0; i < count; i++)
        test->expected[places[keys[i]]++] = (uint32_t)i;
    ferry_sort_with(test->stream, .type = FERRY_U16, .keys = keys, .count = count, .value_type = FERRY_U32,
                    .values = test->out);
    TRY(check_compare(test, format_text("the values of %zu pairs", count).text, count));
    for (size_t i = 0; i < count; i++) {
        test->out[i] = keys[i];
        test->expected[i] = (uint16_t)test->in[test->expected[i]];
    }
    return check_compare(test, format_text("the keys of %zu pairs", count).text, count);
}

static ferry_status check_sort(fixture *test)
{
    if (test->info->max_block_threads < 256)
        return check_skip(test, "the sort needs blocks of 256 threads");
    uint16_t *keys = ferry_alloc(test->device, FERRY_MEM_PINNED, test->count * sizeof *keys);
    if (!keys)
        return ferry_last_status();
    TRY(sort_pairs(test, keys, 301));
    TRY(sort_pairs(test, keys, 20011));
    TRY(sort_pairs(test, keys, test->count));
    /* What a GPU does when a block stalls, when its atomics come out of order, and past 2^32 keys. */
    const char *const rare_paths[] = {"sort.timeout_seconds=0", "sort.guess=0", "sort.wide=1"};
    for (size_t i = 0; test->is_gpu && i < COUNT_OF(rare_paths); i++) {
        subprocess_step(format_text("in this check, with %s", rare_paths[i]).text);
        TRY(ferry_set_tuning(test->device, rare_paths[i]));
        TRY(failure_within(sort_pairs(test, keys, test->count), rare_paths[i]));
    }
    return FERRY_OK;
}

typedef struct {
    size_t m, n, k;
    bool transposed;
} product;

/* Small whole numbers, so that the sums are exact in any order. */
static int factor(const fixture *test, size_t place)
{
    return (int)(test->in[place % test->count] % 7) - 3;
}

static ferry_status multiply(fixture *test, ferry_type type, product shape)
{
    const size_t m = shape.m;
    const size_t n = shape.n;
    const size_t k = shape.k;
    const size_t size = ferry_type_size(type);
    char *a = ferry_alloc(test->device, FERRY_MEM_PINNED, (m * k + k * n + m * n) * size);
    if (!a)
        return ferry_last_status();
    char *b = a + m * k * size;
    char *c = b + k * n * size;
    for (size_t i = 0; i < m * k + k * n + m * n; i++) {
        const double value = factor(test, i);
        memcpy(a + i * size, type == FERRY_F64 ? (const void *)&value : &(float){(float)value}, size);
    }
    ferry_gemm(test->stream, 2, 1, .type = type, .c = c, .a = a, .b = b, .m = m, .n = n, .k = k,
               .transpose_a = shape.transposed, .transpose_b = shape.transposed);
    TRY(ferry_wait(test->stream));
    for (size_t i = 0; i < m * n; i++) {
        int sum = factor(test, m * k + k * n + i);
        for (size_t j = 0; j < k; j++)
            sum += 2 * factor(test, shape.transposed ? j * m + i / n : i / n * k + j) *
                   factor(test, m * k + (shape.transposed ? i % n * k + j : j * n + i % n));
        const double got = type == FERRY_F64 ? ((const double *)(void *)c)[i] : ((const float *)(void *)c)[i];
        if (got != sum)
            return failure(FERRY_ERR_DRIVER, "%zu x %zu x %zu: element %zu is %g in place of %d", m, n, k, i, got, sum);
    }
    return ferry_free(a);
}

static ferry_status check_gemm(fixture *test)
{
    TRY(ferry_set_tuning(test->device, "gemm.splits=1"));
    TRY(multiply(test, FERRY_F32, (product){131, 137, 67, false}));
    TRY(multiply(test, FERRY_F32, (product){131, 1, 270, false}));
    TRY(ferry_set_tuning(test->device, "gemm.splits=2"));
    return multiply(test, FERRY_F32, (product){33, 34, 270, true});
}

static ferry_status check_double_gemm(fixture *test)
{
    if (!test->info->has_f64)
        return check_skip(test, "the device has no double precision");
    return multiply(test, FERRY_F64, (product){131, 137, 67, false});
}

/* The tables of tiles differ between devices, and a row past the last is refused. */
static ferry_status multiply_with_each_tile(fixture *test, ferry_type type)
{
    for (size_t row = 1;; row++) {
        const os_words tuning = format_text("gemm.choice=%zu", row);
        subprocess_step(format_text("in this check, with %s", tuning.text).text);
        TRY(ferry_set_tuning(test->device, tuning.text));
        const ferry_status status = multiply(test, type, (product){131, 137, 67, false});
        if (status != FERRY_OK)
            return status == FERRY_ERR_INVALID && row > 1 ? FERRY_OK : failure_within(status, tuning.text);
    }
}

static ferry_status check_tiles(fixture *test)
{
    if (!test->is_gpu)
        return check_skip(test, "only a GPU chooses among tiles");
    TRY(multiply_with_each_tile(test, FERRY_F32));
    return test->info->has_f64 ? multiply_with_each_tile(test, FERRY_F64) : FERRY_OK;
}

static ferry_status transpose(fixture *test, size_t batches, size_t rows, size_t columns)
{
    const size_t each = rows * columns;
    for (size_t i = 0; i < batches * each; i++)
        test->expected[i] = test->in[i / each * each + i % rows * columns + i % each / rows];
    ferry_transpose_batch(test->stream, batches, .type = FERRY_U32, .out = test->out, .in = test->in, .rows = rows,
                          .columns = columns, .stride_in = each, .stride_out = each);
    return check_compare(test, format_text("%zu of %zu x %zu", batches, rows, columns).text, batches * each);
}

static ferry_status check_transpose(fixture *test)
{
    TRY(transpose(test, 1, 131, test->count / 131));
    return transpose(test, 99, 3, 5);
}

static ferry_status check_random(fixture *test)
{
    /* Philox4x32-10 of a zero counter and key, as its authors publish it. */
    memcpy(test->expected, (const uint32_t[]){0x6627e8d5, 0xe169c58d, 0xbc57ac4c, 0x9b00dbd8}, 4 * sizeof(uint32_t));
    ferry_random_bits(test->stream, FERRY_U32, test->out, test->count, .seed = 0);
    TRY(ferry_wait(test->stream));
    memcpy(test->expected + 4, test->out + 4, (test->count - 4) * sizeof *test->out);
    TRY(check_compare(test, "the first numbers", 4));
    memmove(test->expected, test->expected + 3, (test->count - 3) * sizeof *test->out);
    ferry_random_bits(test->stream, FERRY_U32, test->out, test->count - 3, .seed = 0, .first = 3);
    return check_compare(test, "a sequence that starts in the middle", test->count - 3);
}

const check algorithm_checks[] = {
    {"map", check_map},
    {"gather", check_gather},
    {"reduce", check_reduce},
    {"segments", check_segments},
    {"scan", check_scan},
    {"select", check_select},
    {"keys", check_keys},
    {"sparse", check_sparse},
    {"histogram", check_histogram},
    {"sort", check_sort},
    {"gemm-f32", check_gemm},
    {"gemm-f64", check_double_gemm},
    {"gemm-tiles", check_tiles},
    {"transpose", check_transpose},
    {"random", check_random},
    {0},
};

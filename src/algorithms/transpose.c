/* ferry_transpose: chooses the tile and the width of an access, and launches transpose_cpu.cl or transpose_gpu.cl. */
#include "../../cl/kernels/transpose_layout.h"
#include "algorithms/catalogue.h"
#include "algorithms/matrix.h"
#include "algorithms/self_tests/self_tests.h"
#include "algorithms/tuning.h"
#include "algorithms/types.h"
#include "algorithms/variant.h"
#include "base/numbers.h"

enum {
    TILE_ROWS,
    TILE_BYTES,
    THREADS,
    TUNABLES
};

static const tunable tunables[TUNABLES] = {
    {"transpose.tile_rows", .cpu = 128, .portable = 64, .fast = 64, .least = 16, .most = 1024},
    {"transpose.tile_bytes", .cpu = 128 * KIB, .portable = 16 * KIB, .fast = 16 * KIB, .least = 8 * KIB, .most = MIB},
    {"transpose.threads", .cpu = 1, .portable = 256, .fast = 256, .least = 1, .most = 1024},
};

enum {
    /* A matrix of at most this many elements would leave most of a GPU's tile empty. */
    SMALL_ELEMENTS = 2048,
    /* Keeps the threads of a launch within 32 bits. */
    MOST_TILES_AT_ONCE = 1 << 21
};

typedef struct {
    matrix out, in;
    transpose_shape shape;
    size_t element_bytes;
    size_t tuned[TUNABLES];
} transposition;

static size_t count_tiles(transpose_shape *shape, size_t tile_rows, size_t tile_columns)
{
    shape->tiles_down = divide_up(shape->rows, tile_rows);
    shape->tiles_across = divide_up(shape->columns, tile_columns);
    return shape->tiles_down * shape->tiles_across * shape->batches;
}

static void transpose_on_cpu(job *work, transposition *t)
{
    const size_t size = t->element_bytes;
    const size_t vector_bytes = sizeof(float) * larger(4, work->info->float_vector_width);
    const size_t shortest = smaller(t->shape.rows, t->shape.columns);
    const size_t widest = size == 16 ? 1 : power_of_two_down(smaller(vector_bytes / size, 16));
    const size_t lanes = shortest < widest && shortest >= 4 ? 4 : widest;
    variant source = variant_of(work, "transpose_cpu.cl");
    variant_define(&source, "ELEMENT", type_name_of_bits(size));
    variant_define_number(&source, "LANES", lanes);
    variant_define_number(&source, "CHANNELS", shortest == 2 || shortest == 3 ? shortest : 0);
    ferry_program *program = variant_build(work, &source);

    const size_t area = t->tuned[TILE_BYTES] / size;
    const size_t usual_rows = larger(t->tuned[TILE_ROWS], 512 / size);
    const size_t rows = smaller(t->shape.rows, larger(usual_rows, area / t->shape.columns / 64 * 64));
    const size_t columns = round_up(divide_up(area, rows), 64);
    const size_t tiles = count_tiles(&t->shape, rows, columns);
    const size_t bytes = t->shape.rows * t->shape.columns * t->shape.batches * size;
    const size_t workers = smaller(4 * (size_t)work->info->compute_units, divide_up(bytes, 256 * KIB));
    const size_t tiles_each = divide_up(tiles, workers);
    /* The odd cache line keeps a stage's rows out of each other's cache sets. */
    const size_t stage_pitch = bytes >= 4 * MIB ? (round_up(rows * size, 128) + 64) / size : 0;
    const operand stages = stage_pitch ? operand_scratch(work, size, workers * columns * stage_pitch) : (operand){0};
    job_launch(work, program, "transpose_blocked", ferry_blocks(divide_up(tiles, tiles_each), 1),
               matrix_output(&t->out, false), operand_in(&t->in.span), ferry_value(t->shape), rows, columns, tiles_each,
               operand_out(&stages), stage_pitch);
}

/* A tile keeps its area, and takes the width of a matrix that is narrower than it. */
static size_t choose_tile_rows(const transposition *t, size_t area, size_t pack)
{
    const size_t usual = smaller(power_of_two_down(t->tuned[TILE_ROWS]) * (pack == 4 ? 2 : 1), area / 4);
    if (t->shape.rows <= t->shape.columns)
        return smaller(usual, power_of_two_up(larger(t->shape.rows, 2)));
    return larger(usual, area / power_of_two_up(larger(smaller(t->shape.columns, area), 4)));
}

static void transpose_on_gpu(job *work, transposition *t)
{
    const size_t size = t->element_bytes;
    const size_t threads = job_block_threads(work, t->tuned[THREADS]);
    const bool is_small = t->shape.rows * t->shape.columns <= SMALL_ELEMENTS;
    /* Narrow elements move four bytes at a time where they can. */
    const size_t packed = larger(1, 4 / size);
    const size_t pack =
        !is_small && matrix_is_aligned(&t->in, packed) && matrix_is_aligned(&t->out, packed) ? packed : 1;
    const size_t tile_bytes = power_of_two_down(smaller(t->tuned[TILE_BYTES], work->info->local_memory_bytes * 2 / 3));
    const size_t area = larger(tile_bytes / larger(size * pack, 4), threads) * pack;
    const size_t rows = is_small ? 64 : choose_tile_rows(t, area, pack);

    work->hints.path = is_small ? TRANSPOSE_SMALL : pack > 1 ? TRANSPOSE_PACKED : TRANSPOSE_PLAIN;
    variant source = variant_of(work, "transpose_gpu.cl");
    variant_define(&source, "ELEMENT", type_name_of_bits(size));
    variant_define(&source, "WORD", type_name_of_bits(size * pack));
    variant_define_number(&source, "PACK", pack);
    variant_define_number(&source, "TILE_ROWS", rows);
    variant_define_number(&source, "TILE_COLUMNS", area / rows);
    variant_define_number(&source, "THREADS", threads);
    ferry_program *program = variant_build(work, &source);

    const size_t tiles = count_tiles(&t->shape, rows, area / rows);
    const ferry_arg out = matrix_output(&t->out, tiles > MOST_TILES_AT_ONCE);
    const ferry_arg in = operand_in(&t->in.span);
    if (is_small) {
        const size_t each = t->shape.rows * t->shape.columns;
        const size_t at_once = smaller(divide_up(t->shape.batches, 8), MOST_TILES_AT_ONCE * threads / 8 / each);
        job_launch(work, program, "transpose_small", ferry_blocks(divide_up(at_once * each, threads), threads), out, in,
                   ferry_value(t->shape), at_once);
        return;
    }
    for (size_t first = 0; first < tiles; first += MOST_TILES_AT_ONCE)
        job_launch(work, program, "transpose_tiled", ferry_blocks(smaller(tiles - first, MOST_TILES_AT_ONCE), threads),
                   out, in, ferry_value(t->shape), first);
}

static void transpose(job *work, size_t count, const ferry_transpose_options *given)
{
    transposition t = {.element_bytes = ferry_type_size(given->type)};
    t.in =
        matrix_check(work, (matrix_names){"in", "ld_in", "stride_in"}, given->in, given->type,
                     (matrix_layout){given->rows, given->columns, given->ld_in, count, given->stride_in}, OPERAND_READ);
    t.out = matrix_check(work, (matrix_names){"out", "ld_out", "stride_out"}, given->out, given->type,
                         (matrix_layout){given->columns, given->rows, given->ld_out, count, given->stride_out},
                         OPERAND_WRITE);
    if (given->out != given->in)
        matrix_check_apart(work, &t.out, &t.in);
    tuning_read(work, tunables, TUNABLES, t.tuned);
    if (!job_ok(work))
        return;
    if (given->out == given->in)
        matrix_set_aside(work, &t.in);
    else
        matrix_ship(work, &t.in);
    matrix_ship(work, &t.out);

    t.shape = (transpose_shape){
        .rows = given->rows,
        .columns = given->columns,
        .batches = count,
        .in_pitch = t.in.layout.pitch,
        .in_batch_step = t.in.layout.batch_step,
        .out_pitch = t.out.layout.pitch,
        .out_batch_step = t.out.layout.batch_step,
    };
    if (work->family == FERRY_FAMILY_CPU)
        transpose_on_cpu(work, &t);
    else
        transpose_on_gpu(work, &t);
    matrix_return(work, &t.out);
}

static void queue_transpose(job *work, const void *given)
{
    const batched_call *call = given;
    ferry_transpose_options options;
    if (job_read_options(work, &options, sizeof options, call->options) &&
        job_check_any_type(work, "the type", options.type) && call->count > 0 && options.rows > 0 &&
        options.columns > 0)
        transpose(work, call->count, &options);
}

ferry_status ferry_transpose_batch_at(ferry_site site, ferry_stream *stream, size_t count,
                                      const ferry_transpose_options *options)
{
    return algorithm_call(&transpose_algorithm, site, stream, count == 1 ? "ferry_transpose" : "ferry_transpose_batch",
                          &(batched_call){.count = count, .options = options});
}

static ferry_status queue_workload(const workload_call *call)
{
    const size_t side = (size_t)1 << (log2_down(call->count) / 2);
    return ferry_transpose_batch_at(call->site, call->stream, 1,
                                    FERRY_OPTIONS(ferry_transpose_options, .type = FERRY_U32, .out = call->out,
                                                  .in = call->in, .rows = side, .columns = call->count / side));
}

const algorithm transpose_algorithm = {
    .name = "transpose",
    .queue = queue_transpose,
    .self_test = self_test_of_transpose,
    .tuning = {queue_workload, .on_cpu = {"transpose.tile_rows=32,64,256", "transpose.tile_bytes=32768,65536,262144"},
               .on_gpu = {"transpose.tile_rows=32,64", "transpose.tile_bytes=8192,16384",
                          "transpose.threads=128,256,512"}},
};

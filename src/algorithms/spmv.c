/* ferry_spmv: checks a CSR matrix and shares its rows and entries evenly among the blocks. cl/kernels/spmv.h describes
 * the method. */
#include "algorithms/spmv.h"

#include "algorithms/catalogue.h"
#include "algorithms/fault.h"
#include "algorithms/operand.h"
#include "algorithms/self_tests/self_tests.h"
#include "algorithms/tile.h"
#include "algorithms/tuning.h"
#include "algorithms/types.h"
#include "base/numbers.h"

enum {
    THREADS,
    VECTORS,
    BLOCKS,
    FEW_BLOCKS,
    SMALL_TILES,
    WAYS,
    TUNABLES
};

static const tunable tunables[TUNABLES] = {
    [THREADS] = {"spmv.threads", .cpu = 1, .portable = 256, .fast = 128, .least = 1, .most = 1024},
    /* An odd number keeps the threads in different banks of local memory. */
    [VECTORS] = {"spmv.vectors", .cpu = 16384, .portable = 7, .fast = 7, .least = 1, .most = 1 << 20},
    /* For each compute unit. */
    [BLOCKS] = {"spmv.blocks", .cpu = 8, .portable = 32, .fast = 72, .least = 1, .most = 4096},
    /* The same for a matrix that gives each of those at most so many tiles. Its last block adds up the rows that span
     * blocks. */
    [FEW_BLOCKS] = {"spmv.few_blocks", .cpu = 8, .portable = 6, .fast = 10, .least = 1, .most = 4096},
    [SMALL_TILES] = {"spmv.small_tiles", .cpu = 1 << 20, .portable = 16, .fast = 16, .least = 0, .most = 1 << 20},
    /* Into which each step of a search cuts the rows. */
    [WAYS] = {"spmv.ways", .cpu = 2, .portable = 4, .fast = 4, .least = 2, .most = 16},
};

typedef struct {
    job *work;
    const ferry_spmv_options *call;
    double alpha, beta;
    operand out, in, offsets, indices, values;

    ferry_program *program;
    size_t threads, blocks;
    size_t stretch; /* the steps of one block: see cl/kernels/spmv.h */
    bool finishes;  /* in one launch */
    ferry_type position;
} product;

static bool check_types(job *work, const ferry_spmv_options *call)
{
    const ferry_type real = type_of_parts(call->type);
    if (job_check_pointees(work, call->type) && !type_is_real(real))
        job_refuse(work, FERRY_ERR_INVALID, "'type' is %s. Give FERRY_F32, FERRY_F64 or one of their complex types.",
                   ferry_type_size(real) > 0 ? type_constant(real) : "not set");
    return job_check_number_type(work, "'type'", real) &&
           job_check_integer_type(work, "'index_type'", call->index_type) &&
           job_check_integer_type(work, "'offset_type'", call->offset_type);
}

static bool check_arrays(product *task)
{
    job *work = task->work;
    const ferry_spmv_options *call = task->call;
    if (call->count > 0 && (call->rows == 0 || call->columns == 0))
        job_refuse(work, FERRY_ERR_INVALID, "'%s' is 0, but 'count' says that the matrix has %zu entries.",
                   call->rows == 0 ? "rows" : "columns", call->count);
    if (call->count > type_greatest_integer(call->offset_type))
        job_refuse(work, FERRY_ERR_INVALID, "offsets of type %s cannot reach 'count', which is %zu. Set 'offset_type'.",
                   ferry_type_name(call->offset_type), call->count);
    task->out =
        operand_check(work, "out", call->out, call->type, call->rows, task->beta == 0 ? OPERAND_WRITE : OPERAND_UPDATE);
    task->in = operand_check(work, "in", call->in, call->type, call->columns, OPERAND_READ);
    task->offsets = operand_check(work, "offsets", call->offsets, call->offset_type,
                                  call->rows > 0 ? capped_sum(call->rows, 1) : 0, OPERAND_READ);
    task->indices = operand_check(work, "indices", call->indices, call->index_type, call->count, OPERAND_READ);
    task->values = operand_check(work, "values", call->values, call->type, call->count, OPERAND_READ);
    return operand_check_apart(work, &task->out, &task->in) && operand_check_apart(work, &task->out, &task->offsets) &&
           operand_check_apart(work, &task->out, &task->indices) &&
           operand_check_apart(work, &task->out, &task->values);
}

/* A GPU's block finds where its tiles start with a thread for each, and one for the end. */
static void share_out(product *task, const tile_shape *tile, const size_t *tuned)
{
    job *work = task->work;
    const size_t tiles = divide_up(task->call->rows + task->call->count, tile_elements(tile));
    const size_t few = tuned[FEW_BLOCKS] * work->info->compute_units;
    const bool is_small =
        job_planned_count(work, task->call->rows + task->call->count) <= few * tuned[SMALL_TILES] * tile_elements(tile);
    const size_t wanted = work->under_test ? SPMV_SELF_TEST_BLOCKS
                          : is_small       ? few
                                           : tuned[BLOCKS] * work->info->compute_units;
    const size_t most = work->family == FERRY_FAMILY_CPU ? SIZE_MAX : larger(tile->threads - 1, 1);
    const size_t tiles_each = smaller(divide_up(tiles, wanted), most);
    task->finishes = is_small && work->info->has_forward_progress;
    task->threads = tile->threads;
    task->blocks = divide_up(tiles, tiles_each);
    task->stretch = tiles_each * tile_elements(tile);
}

/* With 32 registers a multiprocessor of NVIDIA's holds all the threads that it can, which gains a tenth. A thread that
 * has more than 32 bits in each number would spill. */
static void limit_registers(const product *task, const tile_shape *tile, variant *source)
{
    const ferry_device_info *info = task->work->info;
    const size_t widest = larger(larger(task->values.element_bytes, task->indices.element_bytes),
                                 larger(task->offsets.element_bytes, ferry_type_size(task->position)));
    const bool fits = widest <= sizeof(uint32_t) && tile->vectors <= tunables[VECTORS].fast && !task->finishes;
    if (!*info->register_limit_option || task->work->family != FERRY_FAMILY_FAST || !fits)
        return;
    variant_add_option(source, "-DLIMITS_REGISTERS");
    variant_add_numbered_option(source, info->register_limit_option, 32);
}

static void build(product *task)
{
    job *work = task->work;
    const ferry_spmv_options *call = task->call;
    size_t tuned[TUNABLES];
    tuning_read(work, tunables, TUNABLES, tuned);
    const size_t bytes = ferry_type_size(call->type);
    tile_shape tile = tile_fit(work, tuned[THREADS], tuned[VECTORS], 1);
    tile.run = 1;
    const size_t words_each = divide_up(bytes + ferry_type_size(call->index_type), sizeof(uint32_t));
    tile_limit(work, &tile, tile_registers(work) / words_each, 0, bytes);
    share_out(task, &tile, tuned);
    /* Half the range is spare, for the steps past the end of the last block. */
    task->position = job_planned_count(work, call->rows + call->count) > INT32_MAX ? FERRY_U64 : FERRY_U32;

    variant source = variant_of(work, work->family == FERRY_FAMILY_CPU ? "spmv_cpu.cl" : "spmv_gpu.cl");
    tile_define(&source, &tile);
    variant_define(&source, "REAL", ferry_type_name(type_of_parts(call->type)));
    variant_define_number(&source, "COMPLEX", type_is_complex(call->type));
    variant_define(&source, "OFFSET", ferry_type_name(call->offset_type));
    variant_define(&source, "INDEX", ferry_type_name(call->index_type));
    variant_define(&source, "INDEX_BITS", ferry_type_name(type_of_bits(ferry_type_size(call->index_type))));
    variant_define(&source, "POSITION", ferry_type_name(task->position));
    variant_define_number(&source, "WAYS", tuned[WAYS]);
    variant_define_number(&source, "FINISHES", task->finishes);
    limit_registers(task, &tile, &source);
    task->program = variant_build(work, &source);
}

static void run(product *task)
{
    job *work = task->work;
    const ferry_spmv_options *call = task->call;
    operand_ship(work, &task->offsets);
    operand_ship(work, &task->indices);
    operand_ship(work, &task->values);
    operand_ship(work, &task->in);
    operand_ship(work, &task->out);
    const size_t seam_bytes = 4 * larger(task->out.element_bytes, ferry_type_size(task->position));
    const operand seams = task->blocks > 1 ? operand_scratch(work, seam_bytes, task->blocks) : (operand){0};
    const size_t last_column = smaller(larger(call->columns, 1) - 1, type_greatest_integer(call->index_type));
    const bool finishes = task->finishes && task->blocks > 1;
    const fault bad_offset = fault_watch(work);
    const fault bad_index = fault_watch(work);
    job_launch(work, task->program, "spmv", ferry_blocks(task->blocks, task->threads),
               task->beta == 0 ? operand_out(&task->out) : operand_inout(&task->out), operand_out(&seams),
               operand_in(&task->in), operand_in(&task->offsets), operand_in(&task->indices), operand_in(&task->values),
               FAULT_ARGUMENTS(&bad_offset), FAULT_ARGUMENTS(&bad_index), call->rows, last_column, call->count,
               task->stretch, task->alpha, task->beta,
               finishes ? ferry_inout((uint32_t *)job_zeros(work), 1) : ferry_null());
    const size_t joiners = work->family == FERRY_FAMILY_CPU ? 1 : divide_up(task->blocks, task->threads);
    if (task->blocks > 1 && !finishes)
        job_launch(work, task->program, "join_seams", ferry_blocks(joiners, task->threads), operand_inout(&task->out),
                   operand_in(&seams), task->blocks, task->alpha, task->beta);
    fault_report(work, &bad_offset, "offsets", "is out of order. Offsets go from 0 to 'count', %zu, and never fall.",
                 call->count);
    fault_report(work, &bad_index, "indices", "is outside the matrix, which has %zu columns. Indices count from 0.",
                 call->columns);
    operand_return(work, &task->out);
}

static void queue_spmv(job *work, const void *given)
{
    const spmv_call *scaled = given;
    ferry_spmv_options call;
    if (!job_read_options(work, &call, sizeof call, scaled->options))
        return;
    if (call.offset_type == FERRY_UNTYPED)
        call.offset_type = call.index_type;
    product task = {.work = work, .call = &call, .alpha = scaled->alpha, .beta = scaled->beta};
    if (check_types(work, &call) && check_arrays(&task) && call.rows > 0) {
        build(&task);
        run(&task);
    }
}

ferry_status ferry_spmv_at(ferry_site site, ferry_stream *stream, double alpha, double beta,
                           const ferry_spmv_options *options)
{
    return algorithm_call(&spmv_algorithm, site, stream, "ferry_spmv", &(spmv_call){options, alpha, beta});
}

const algorithm spmv_algorithm = {.name = "spmv", .queue = queue_spmv, .self_test = self_test_of_spmv};

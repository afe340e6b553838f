/* Queues a checked product: plans it, builds its programs, and launches them for as many batches at a time as fit a
 * grid. If k is split, each split writes a matrix of its own, and a second kernel adds them. */
#include "algorithms/gemm_launch.h"

#include "algorithms/algorithm.h"
#include "algorithms/gemm_pack.h"
#include "algorithms/gemm_programs.h"
#include "algorithms/gemm_units.h"
#include "algorithms/self_tests/self_tests.h"
#include "algorithms/tested_program.h"
#include "base/numbers.h"

/* As in cl/kernels/gemm_shape.h. Each line is one vector argument. */
typedef struct {
    uint64_t batch_step, edge_step, depth_step, unused;
} gemm_input;

typedef struct {
    uint64_t m, n, k, split_depth;
    gemm_input a, b;
    uint64_t c_batch_step, c_split_step, c_row_step, c_unused;
    uint32_t tiles_m, tiles_n, splits, batches;
} gemm_shape;

#define FOUR_FROM(first) ferry_arg_memory(FERRY_ARG_VALUE, &(first), FERRY_STRUCT, 4 * sizeof(first), 1)
#define SHAPE_ARGUMENTS(shape)                                                              \
    FOUR_FROM((shape).m), FOUR_FROM((shape).a.batch_step), FOUR_FROM((shape).b.batch_step), \
        FOUR_FROM((shape).c_batch_step), FOUR_FROM((shape).tiles_m)
#define PASS_ARGUMENTS(step) \
    (step)->c, (step)->a, (step)->b, SHAPE_ARGUMENTS((step)->shape), (step)->alpha, (step)->beta

/* One sum of products over all batches: the product itself, or the adding of its parts. */
typedef struct {
    gemm_shape shape;
    size_t batches;
    ferry_arg c, a, b;
    size_t c_bytes, a_bytes, b_bytes; /* of an element */
    double alpha, beta;
} pass;

enum {
    /* Keeps the threads of a launch, and the numbers of its tasks, within 32 bits. */
    MOST_TASKS_AT_ONCE = 1 << 23,
    /* For each block of gemm_hopper.cl. */
    TENSOR_MAP_BYTES = 256
};

static gemm_input input_of(const gemm_factor *factor)
{
    const matrix_layout *layout = &factor->array.layout;
    return (gemm_input){.batch_step = layout->batch_step,
                        .edge_step = factor->along_depth ? layout->pitch : 1,
                        .depth_step = factor->along_depth ? 1 : layout->pitch};
}

void gemm_turn_round(gemm_product *product)
{
    const gemm_factor a = product->a;
    product->a = product->b;
    product->b = a;
    product->m = product->n;
    product->n = 1;
}

static bool is_along_depth(const gemm_factor *factor, size_t edge)
{
    return factor->along_depth || (edge == 1 && factor->array.layout.pitch == 1);
}

bool gemm_loads_vectors(const gemm_product *product, const gemm_factor *factor)
{
    return factor->array.span.count > 0 && matrix_is_aligned(&factor->array, 16 / ferry_type_size(product->type));
}

static size_t count_tasks(const gemm_shape *shape)
{
    return (size_t)shape->tiles_m * shape->tiles_n * shape->splits * shape->batches;
}

/* A few for each core, so that the others can take over from one that is busy. */
static size_t count_workers(const job *work, size_t tasks)
{
    return smaller(tasks, 2 * (size_t)work->info->compute_units);
}

static void launch_blocked(job *work, ferry_program *program, const gemm_tile *tile, const pass *step, size_t bytes)
{
    const size_t lanes = gemm_cpu_lanes(work, bytes);
    const size_t workers = count_workers(work, count_tasks(&step->shape));
    const size_t height = smaller(tile->k, round_up(step->shape.split_depth, lanes));
    const size_t room = GEMM_CPU_STRIP * (tile->k + lanes) + (height + (step->c_bytes < bytes ? tile->m : 0)) * tile->n;
    void *packs = job_ok(work) ? ferry_scratch_at(work->site, work->stream, workers * room * bytes) : NULL;
    if (!packs) {
        job_take(work, ferry_last_status());
        return;
    }
    job_launch(work, program, "gemm_blocked", ferry_blocks(workers, 1), PASS_ARGUMENTS(step), tile->m, tile->n, packs,
               room);
    job_take(work, ferry_free_at(work->site, packs));
}

static ferry_grid grid_of_teams(const job *work, const gemm_shape *shape, unsigned *team_bits)
{
    const size_t sums = shape->m * shape->n * shape->batches;
    const size_t threads = gemm_direct_threads(work);
    *team_bits = gemm_team_bits(work, sums * shape->splits, shape->n, smaller(shape->split_depth, shape->k),
                                shape->a.depth_step == 1);
    return ferry_blocks(divide_up(sums * shape->splits, threads >> *team_bits), threads);
}

static void launch_hopper(job *work, ferry_program *program, const gemm_plan *plan, const pass *step)
{
    /* The fewest blocks that take no more rounds, which leaves each more of the cache and of the power. */
    const size_t tasks = count_tasks(&step->shape);
    const size_t blocks = divide_up(tasks, divide_up(tasks, work->info->compute_units));
    void *maps = job_ok(work) ? ferry_scratch_at(work->site, work->stream, blocks * TENSOR_MAP_BYTES) : NULL;
    if (!maps) {
        job_take(work, ferry_last_status());
        return;
    }
    job_launch(work, program, "gemm_hopper", ferry_blocks(blocks, gemm_units_threads(plan)), PASS_ARGUMENTS(step),
               maps);
    job_take(work, ferry_free_at(work->site, maps));
}

/* `last` is the argument before the scales. */
static void launch_with_scales(job *work, ferry_program *program, const char *kernel, ferry_grid grid,
                               const gemm_scales *scales, const pass *step, size_t last)
{
    if (scales->type == FERRY_UNTYPED)
        job_launch(work, program, kernel, grid, PASS_ARGUMENTS(step), last);
    else
        job_launch(work, program, kernel, grid, PASS_ARGUMENTS(step), last, operand_in(&scales->array.span),
                   scales->array.layout.pitch, scales->group_bits);
}

static void launch_product(job *work, ferry_program *program, const gemm_product *product, const gemm_plan *plan,
                           const pass *step)
{
    const gemm_tile *tile = &plan->tile;
    const size_t tasks = count_tasks(&step->shape);
    unsigned team_bits;
    switch (plan->method) {
    case GEMM_TILED:
        job_launch(work, program, "gemm_tiled",
                   ferry_blocks(tasks, tile->m / tile->thread_m * (tile->n / tile->thread_n)), PASS_ARGUMENTS(step));
        break;
    case GEMM_WARPS:
        job_launch(work, program, "gemm_warps", ferry_blocks(tasks, gemm_units_threads(plan)), PASS_ARGUMENTS(step));
        break;
    case GEMM_HOPPER:
        launch_hopper(work, program, plan, step);
        break;
    case GEMM_DIRECT: {
        const ferry_grid grid = grid_of_teams(work, &step->shape, &team_bits);
        job_launch(work, program, "gemm_direct", grid, PASS_ARGUMENTS(step), team_bits);
        break;
    }
    case GEMM_WEIGHTS: {
        const size_t threads = gemm_weights_threads(work, product->a.along_depth);
        launch_with_scales(work, program, "gemm_weights",
                           ferry_blocks(divide_up(tasks, threads >> plan->team_bits), threads), &product->scales, step,
                           plan->team_bits);
        break;
    }
    case GEMM_VECTOR:
        launch_with_scales(work, program, "gemm_vector", ferry_blocks(count_workers(work, tasks), 1), &product->scales,
                           step, tile->m);
        break;
    case GEMM_BLOCKED:
        launch_blocked(work, program, tile, step, ferry_type_size(product->type));
        break;
    }
}

static void launch_combine(job *work, ferry_program *program, const pass *step)
{
    if (work->family == FERRY_FAMILY_CPU) {
        job_launch(work, program, "gemm_combine", ferry_blocks(count_workers(work, step->shape.m * step->batches), 1),
                   step->c, step->a, SHAPE_ARGUMENTS(step->shape), step->alpha, step->beta);
        return;
    }
    unsigned team_bits;
    const ferry_grid grid = grid_of_teams(work, &step->shape, &team_bits);
    job_launch(work, program, "gemm_combine", grid, step->c, step->a, SHAPE_ARGUMENTS(step->shape), step->alpha,
               step->beta, team_bits);
}

/* `range` counts bytes, as those of operand_range do. */
static void skip_bytes(ferry_arg *range, size_t bytes)
{
    if (bytes > 0)
        *range = ferry_arg_memory(range->kind, (const char *)range->as.pointer + bytes, FERRY_UNTYPED, 1,
                                  range->count - bytes);
}

/* Moves on to the batches of the next launch; false when there are none left. */
static bool next_batches(pass *step, size_t tasks_each)
{
    gemm_shape *shape = &step->shape;
    step->batches -= shape->batches;
    if (step->batches == 0)
        return false;
    skip_bytes(&step->a, shape->batches * shape->a.batch_step * step->a_bytes);
    skip_bytes(&step->b, shape->batches * shape->b.batch_step * step->b_bytes);
    skip_bytes(&step->c, shape->batches * shape->c_batch_step * step->c_bytes);
    const size_t batches = smaller(step->batches, larger(1, MOST_TASKS_AT_ONCE / tasks_each));
    /* Only a launch that writes all of C may declare so. */
    if (batches < step->batches)
        step->c.kind = FERRY_ARG_INOUT;
    shape->batches = (uint32_t)batches;
    return true;
}

static pass pass_into(const gemm_product *product, const matrix *c, double alpha, double beta)
{
    const bool is_turned = c->layout.rows != product->m;
    return (pass){
        .shape = {.m = product->m,
                  .n = product->n,
                  .c_batch_step = c->layout.batch_step,
                  .c_row_step = is_turned ? 1 : c->layout.pitch,
                  .tiles_m = 1,
                  .tiles_n = 1,
                  .splits = 1},
        .batches = product->batches,
        .c = matrix_output(c, beta != 0),
        .c_bytes = c->span.element_bytes,
        .alpha = alpha,
        .beta = beta,
    };
}

static void multiply(job *work, const gemm_product *product, const gemm_plan *plan, ferry_program *program, pass step)
{
    gemm_shape *shape = &step.shape;
    shape->k = product->k;
    shape->a = input_of(&product->a);
    shape->b = input_of(&product->b);
    shape->split_depth = plan->split_depth;
    shape->splits = (uint32_t)plan->splits;
    if (plan->method != GEMM_DIRECT) {
        shape->tiles_m = (uint32_t)divide_up(product->m, plan->tile.m);
        shape->tiles_n = (uint32_t)divide_up(product->n, plan->tile.n);
    }
    step.a = operand_in(&product->a.array.span);
    step.b = operand_in(&product->b.array.span);
    step.a_bytes = product->a.array.span.element_bytes;
    step.b_bytes = product->b.array.span.element_bytes;
    while (job_ok(work) && next_batches(&step, (size_t)shape->tiles_m * shape->tiles_n * shape->splits))
        launch_product(work, program, product, plan, &step);
}

/* `parts` holds `count` matrices for each batch. */
static void combine(job *work, const gemm_product *product, ferry_program *program, const operand *parts, size_t count)
{
    const size_t each = product->m * product->n;
    pass step = pass_into(product, &product->c, product->alpha, product->beta);
    step.shape.k = step.shape.split_depth = count;
    step.shape.a = (gemm_input){.batch_step = count * each, .edge_step = product->n, .depth_step = each};
    step.a = operand_range(parts, FERRY_ARG_IN);
    step.a_bytes = parts->element_bytes;
    while (job_ok(work) && next_batches(&step, 1))
        launch_combine(work, program, &step);
}

static void multiply_in_parts(job *work, const gemm_product *product, const gemm_plan *plan, ferry_program *program)
{
    ferry_program *combiner = gemm_build_combiner(work, product, plan);
    const matrix parts =
        matrix_scratch(work, ferry_type_size(product->type), product->m, product->n, product->batches * plan->splits);
    pass step = pass_into(product, &parts, 1, 0);
    step.shape.c_split_step = parts.layout.batch_step;
    step.shape.c_batch_step = parts.layout.batch_step * plan->splits;
    multiply(work, product, plan, program, step);
    combine(work, product, combiner, &parts.span, plan->splits);
}

/* The self-test's product is three parts deep, the last of them ragged. On matrix units it goes round the ring too. */
static void set_self_test_hints(job *work, gemm_planned *planned)
{
    gemm_plan *plan = &planned->plan;
    const bool is_on_units = plan->method == GEMM_WARPS || plan->method == GEMM_HOPPER;
    const size_t part = is_on_units                  ? plan->tile.k * divide_up(plan->tile.stages, 2)
                        : plan->method == GEMM_TILED ? larger(32, plan->tile.k)
                                                     : 32;
    const bool is_split = plan->splits > 1;
    plan->splits = is_split ? 3 : 1;
    plan->split_depth = is_split ? part : 3 * part;
    if (plan->method == GEMM_WEIGHTS)
        plan->team_bits = 1;
    const unsigned path = planned->product->k == 0 ? 0 : plan->method == GEMM_VECTOR ? 1U + is_split : 3U + is_split;
    const size_t rest = plan->method == GEMM_WEIGHTS ? 16 : 8;
    work->hints = (self_test_hints){.span = 2 * part + rest, .path = path, .plan = planned};
}

/* How many weights a product with one column can load at once. */
static size_t widest_run(const gemm_product *product)
{
    const size_t run = 16 / ferry_type_size(product->a.type);
    if (product->k == 0 || !matrix_is_aligned(&product->a.array, run))
        return 1;
    const matrix *vector = &product->b.array;
    const size_t start = (uintptr_t)vector->span.address / vector->span.element_bytes | vector->layout.batch_step;
    const bool is_whole = is_along_depth(&product->b, 1) && start % smaller(run, 16 / vector->span.element_bytes) == 0;
    return is_whole || !product->a.along_depth ? run : 1;
}

static gemm_size size_of(const gemm_product *product)
{
    const bool is_plain = product->a.type == product->type && product->b.type == product->type &&
                          product->c_type == product->type && product->scales.type == FERRY_UNTYPED;
    return (gemm_size){
        .m = product->m,
        .n = product->n,
        .k = product->k,
        .batches = product->batches,
        .element_bytes = ferry_type_size(product->type),
        .is_narrow = !is_plain,
        .a_along_depth = is_plain ? is_along_depth(&product->a, product->m) : product->a.along_depth,
        .is_ragged = !gemm_loads_vectors(product, &product->a) && !gemm_loads_vectors(product, &product->b),
        .needs_packing = !gemm_rows_are_aligned(&product->a.array) || !gemm_rows_are_aligned(&product->b.array),
        .run = is_plain ? 1 : widest_run(product),
    };
}

static ferry_program *build(job *work, gemm_product *product, const gemm_plan *plan, gemm_planned *planned)
{
    if (plan->method == GEMM_WARPS || plan->method == GEMM_HOPPER) {
        gemm_align_rows(work, &product->a.array, plan->wants_whole_sectors && !work->under_test);
        gemm_align_rows(work, &product->b.array, plan->wants_whole_sectors && !work->under_test);
    }
    if (!job_ok(work))
        return NULL;
    *planned = (gemm_planned){product, *plan};
    set_self_test_hints(work, planned);
    return gemm_build(work, product, plan);
}

/* If Hopper's kernel is rejected, the rest of the family is still there. */
static ferry_program *plan_and_build(job *work, gemm_product *product, gemm_plan *plan, gemm_planned *planned)
{
    *plan =
        work->under_test ? ((const gemm_planned *)work->under_test->plan)->plan : gemm_plan_of(work, size_of(product));
    ferry_program *program = job_ok(work) ? build(work, product, plan, planned) : NULL;
    if (work->status != JOB_REJECTED || plan->method != GEMM_HOPPER || plan->is_forced)
        return program;
    program_entry *unbuilt = tested_program_fall_back(work);
    gemm_size size = size_of(product);
    size.avoids_hopper = true;
    *plan = gemm_plan_of(work, size);
    program = job_ok(work) ? build(work, product, plan, planned) : NULL;
    tested_program_end_fallback(work, unbuilt);
    return program;
}

static void queue_product(job *work, const void *call)
{
    gemm_product product = *(const gemm_product *)call;
    /* So that only n can be 1. */
    if (product.m == 1 && product.n > 1)
        gemm_turn_round(&product);
    matrix_ship(work, &product.a.array);
    matrix_ship(work, &product.b.array);
    matrix_ship(work, &product.scales.array);
    matrix_ship(work, &product.c);
    gemm_plan plan;
    gemm_planned planned;
    ferry_program *program = job_ok(work) ? plan_and_build(work, &product, &plan, &planned) : NULL;
    if (!program)
        return;
    if (product.k == 0)
        combine(work, &product, program, &(const operand){0}, 0);
    else if (plan.splits > 1)
        multiply_in_parts(work, &product, &plan, program);
    else
        multiply(work, &product, &plan, program, pass_into(&product, &product.c, product.alpha, product.beta));
    matrix_return(work, &product.c);
}

void gemm_launch(job *work, const gemm_product *product)
{
    static const algorithm step = {.name = "gemm", .queue = queue_product, .self_test = self_test_of_gemm};
    algorithm_step(work, &step, product);
}

#include "algorithms/gemm_launch.h"

#include "algorithms/variant.h"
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

/* One sum of products over all batches: the product itself, or the adding of its parts. */
typedef struct {
    gemm_shape shape;
    size_t batches, element_bytes;
    ferry_arg c, a, b;
    double alpha, beta;
} pass;

enum {
    /* Keeps the threads of a launch, and the numbers of its tasks, within 32 bits. */
    MOST_TASKS_AT_ONCE = 1 << 23
};

static gemm_input input_of(const gemm_factor *factor)
{
    const matrix_layout *layout = &factor->array.layout;
    return (gemm_input){.batch_step = layout->batch_step,
                        .edge_step = factor->along_depth ? layout->pitch : 1,
                        .depth_step = factor->along_depth ? 1 : layout->pitch};
}

/* One row of C is taken as one column of its transpose, so that only n can be 1. */
static void turn_round(gemm_product *product)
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

static variant source_of(const job *work, const char *file, ferry_type type)
{
    variant source = variant_of(work, file);
    variant_define(&source, "REAL", ferry_type_name(type));
    return source;
}

static size_t widest_load(const gemm_factor *factor)
{
    const size_t bytes = factor->array.span.element_bytes;
    return bytes > 0 && matrix_is_aligned(&factor->array, 16 / bytes) ? 16 / bytes : 1;
}

bool gemm_loads_vectors(const gemm_factor *factor)
{
    return widest_load(factor) > 1;
}

static size_t load_width(const gemm_plan *plan, const gemm_factor *factor)
{
    /* An asynchronous copy transposes one element at a time. */
    if (plan->async_copy && factor->along_depth && !plan->tile.transposes_in_registers)
        return 1;
    return widest_load(factor);
}

static ferry_program *build_tiled(job *work, const gemm_product *product, const gemm_plan *plan)
{
    const size_t a_width = load_width(plan, &product->a);
    const size_t b_width = load_width(plan, &product->b);
    /* What passes through registers is only ever one panel ahead. */
    const bool is_held = (product->a.along_depth && a_width > 1) || (product->b.along_depth && b_width > 1);
    variant source = source_of(work, "gemm_tiled.cl", product->type);
    variant_define_number(&source, "REAL_BYTES", ferry_type_size(product->type));
    variant_define_number(&source, "TILE_M", plan->tile.m);
    variant_define_number(&source, "TILE_N", plan->tile.n);
    variant_define_number(&source, "TILE_K", plan->tile.k);
    variant_define_number(&source, "THREAD_M", plan->tile.thread_m);
    variant_define_number(&source, "THREAD_N", plan->tile.thread_n);
    variant_define_number(&source, "STAGES", is_held ? 2 : plan->tile.stages);
    variant_define_number(&source, "A_ALONG_DEPTH", product->a.along_depth);
    variant_define_number(&source, "B_ALONG_DEPTH", product->b.along_depth);
    variant_define_number(&source, "A_WIDTH", a_width);
    variant_define_number(&source, "B_WIDTH", b_width);
    variant_define_number(&source, "ASYNC_COPY", plan->async_copy);
    variant_define_number(&source, "MATRIX_UNITS", plan->matrix_units);
    return variant_build(work, &source);
}

/* The program with every kernel of the family but the tiled one. */
static ferry_program *build_common(job *work, ferry_type type, const gemm_plan *plan)
{
    if (work->family != FERRY_FAMILY_CPU) {
        variant source = source_of(work, "gemm_direct.cl", type);
        variant_define_number(&source, "THREADS", gemm_direct_threads(work));
        return variant_build(work, &source);
    }
    const size_t lanes = gemm_cpu_lanes(work, ferry_type_size(type));
    variant source = source_of(work, "gemm_cpu.cl", type);
    variant_define_number(&source, "LANES", lanes);
    variant_define_number(&source, "ROWS", plan->tile.thread_m);
    variant_define_number(&source, "VECTORS", plan->tile.thread_n / lanes);
    variant_define_number(&source, "STRIP", GEMM_CPU_STRIP);
    variant_define_number(&source, "DEPTH", plan->tile.k);
    variant_define_number(&source, "VECTOR_RUN", GEMM_CPU_VECTOR_RUN);
    return variant_build(work, &source);
}

static size_t count_tasks(const gemm_shape *shape)
{
    return (size_t)shape->tiles_m * shape->tiles_n * shape->splits * shape->batches;
}

/* A few for each core, so that the others can stand in for one that is busy. */
static size_t count_workers(const job *work, size_t tasks)
{
    return smaller(tasks, 2 * (size_t)work->info->compute_units);
}

static void launch_blocked(job *work, ferry_program *program, const gemm_tile *tile, const pass *step, size_t bytes)
{
    const size_t lanes = gemm_cpu_lanes(work, bytes);
    const size_t workers = count_workers(work, count_tasks(&step->shape));
    const size_t height = smaller(tile->k, round_up(step->shape.split_depth, lanes));
    const size_t room = GEMM_CPU_STRIP * (tile->k + lanes) + height * tile->n;
    void *packs = job_ok(work) ? ferry_scratch_at(work->site, work->stream, workers * room * bytes) : NULL;
    if (!packs) {
        job_take(work, ferry_last_status());
        return;
    }
    job_launch(work, program, "gemm_blocked", ferry_blocks(workers, 1), step->c, step->a, step->b,
               SHAPE_ARGUMENTS(step->shape), step->alpha, step->beta, tile->m, tile->n, packs, room);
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

static void launch_product(job *work, ferry_program *program, const gemm_plan *plan, const pass *step, size_t bytes)
{
    const gemm_tile *tile = &plan->tile;
    const size_t tasks = count_tasks(&step->shape);
    unsigned team_bits;
    if (plan->method == GEMM_TILED) {
        job_launch(work, program, "gemm_tiled",
                   ferry_blocks(tasks, tile->m / tile->thread_m * (tile->n / tile->thread_n)), step->c, step->a,
                   step->b, SHAPE_ARGUMENTS(step->shape), step->alpha, step->beta);
    } else if (plan->method == GEMM_DIRECT) {
        const ferry_grid grid = grid_of_teams(work, &step->shape, &team_bits);
        job_launch(work, program, "gemm_direct", grid, step->c, step->a, step->b, SHAPE_ARGUMENTS(step->shape),
                   step->alpha, step->beta, team_bits);
    } else if (plan->method == GEMM_VECTOR) {
        job_launch(work, program, "gemm_vector", ferry_blocks(count_workers(work, tasks), 1), step->c, step->a, step->b,
                   SHAPE_ARGUMENTS(step->shape), step->alpha, step->beta, tile->m);
    } else {
        launch_blocked(work, program, tile, step, bytes);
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
    skip_bytes(&step->a, shape->batches * shape->a.batch_step * step->element_bytes);
    skip_bytes(&step->b, shape->batches * shape->b.batch_step * step->element_bytes);
    skip_bytes(&step->c, shape->batches * shape->c_batch_step * step->element_bytes);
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
        .element_bytes = ferry_type_size(product->type),
        .c = matrix_output(c, beta != 0),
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
    while (job_ok(work) && next_batches(&step, (size_t)shape->tiles_m * shape->tiles_n * shape->splits))
        launch_product(work, program, plan, &step, ferry_type_size(product->type));
}

/* `parts` holds `count` matrices for each batch. */
static void combine(job *work, const gemm_product *product, ferry_program *program, const operand *parts, size_t count)
{
    const size_t each = product->m * product->n;
    pass step = pass_into(product, &product->c, product->alpha, product->beta);
    step.shape.k = step.shape.split_depth = count;
    step.shape.a = (gemm_input){.batch_step = count * each, .edge_step = product->n, .depth_step = each};
    step.a = operand_range(parts, FERRY_ARG_IN);
    while (job_ok(work) && next_batches(&step, 1))
        launch_combine(work, program, &step);
}

static void multiply_in_parts(job *work, const gemm_product *product, const gemm_plan *plan, ferry_program *program)
{
    ferry_program *combiner = build_common(work, product->type, plan);
    const matrix parts =
        matrix_scratch(work, ferry_type_size(product->type), product->m, product->n, product->batches * plan->splits);
    pass step = pass_into(product, &parts, 1, 0);
    step.shape.c_split_step = parts.layout.batch_step;
    step.shape.c_batch_step = parts.layout.batch_step * plan->splits;
    multiply(work, product, plan, program, step);
    combine(work, product, combiner, &parts.span, plan->splits);
}

/* The proof's product is three parts deep, the last of them ragged. */
static void hint_at_proof(job *work, gemm_planned *planned)
{
    gemm_plan *plan = &planned->plan;
    const size_t part = plan->method == GEMM_TILED ? larger(32, plan->tile.k) : 32;
    const bool is_split = plan->splits > 1;
    plan->splits = is_split ? 3 : 1;
    plan->split_depth = is_split ? part : 3 * part;
    const unsigned path = planned->product->k == 0 ? 0 : plan->method == GEMM_VECTOR ? 1U + is_split : 3U + is_split;
    work->hints = (proof_hints){.span = 2 * part + 4, .path = path, .plan = planned};
}

void gemm_launch(job *work, gemm_product *product)
{
    if (product->m == 1 && product->n > 1)
        turn_round(product);
    matrix_ship(work, &product->a.array);
    matrix_ship(work, &product->b.array);
    matrix_ship(work, &product->c);
    const gemm_size size = {product->m,
                            product->n,
                            product->k,
                            product->batches,
                            ferry_type_size(product->type),
                            is_along_depth(&product->a, product->m),
                            widest_load(&product->a) == 1 && widest_load(&product->b) == 1};
    const gemm_plan plan =
        work->on_trial ? ((const gemm_planned *)work->on_trial->plan)->plan : gemm_plan_of(work, size);
    if (!job_ok(work))
        return;
    gemm_planned planned = {product, plan};
    hint_at_proof(work, &planned);
    const bool is_tiled = plan.method == GEMM_TILED && product->k > 0;
    ferry_program *program = is_tiled ? build_tiled(work, product, &plan) : build_common(work, product->type, &plan);
    if (product->k == 0)
        combine(work, product, program, &(const operand){0}, 0);
    else if (plan.splits > 1)
        multiply_in_parts(work, product, &plan, program);
    else
        multiply(work, product, &plan, program, pass_into(product, &product->c, product->alpha, product->beta));
    matrix_return(work, &product->c);
}

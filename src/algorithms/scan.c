#include "algorithms/scan.h"

#include "algorithms/operator.h"
#include "algorithms/tuning.h"
#include "base/numbers.h"

enum {
    THREADS,
    VECTORS,
    SINGLE_PASS,
    TUNABLES
};

static const tunable tunables[TUNABLES] = {
    [THREADS] = {"scan.threads", .cpu = 1, .portable = 256, .fast = 128, .least = 1, .most = 1024},
    [VECTORS] = {"scan.vectors", .cpu = 2048, .portable = 4, .fast = 16, .least = 1, .most = 65536},
    [SINGLE_PASS] = {"scan.single_pass", .cpu = 1, .portable = 0, .fast = 1, .least = 0, .most = 1},
};

static size_t radix_of_tree(const job *work)
{
    return work->family == FERRY_FAMILY_FAST ? work->library->warp_size : 32;
}

static size_t levels_of_tree(const job *work, size_t tiles)
{
    return divide_up(log2_up(tiles), log2_down(radix_of_tree(work)));
}

bool scan_can_chain(const job *work, const tile_shape *tile, size_t tiles)
{
    if (!work->info->has_forward_progress || work->family == FERRY_FAMILY_PORTABLE)
        return false;
    return work->family == FERRY_FAMILY_CPU || levels_of_tree(work, tiles) <= tile->threads / radix_of_tree(work);
}

operand scan_links(job *work, bool is_chained, size_t tiles, size_t total_bytes)
{
    if (tiles <= 1)
        return (operand){0};
    if (!is_chained)
        return operand_scratch(work, total_bytes, tiles);
    const size_t head_words = 16;
    const size_t radix = radix_of_tree(work);
    size_t nodes = 0;
    for (size_t level = 0, width = tiles; level < levels_of_tree(work, tiles); level++, width /= radix)
        nodes += round_up(width + 1, radix);
    const operand tree =
        operand_scratch(work, sizeof(uint64_t), head_words + nodes * divide_up(total_bytes, sizeof(uint32_t)));
    job_zero(work, tree.address, tree.count * tree.element_bytes);
    return tree;
}

typedef struct {
    ferry_program *program;
    tile_shape tile;
    bool is_chained;
} scan_kernel;

static scan_kernel build(job *work, const operator_choice *choice, const expression_header *header, ferry_type in_type,
                         size_t count)
{
    size_t tuned[TUNABLES];
    tuning_read(work, tunables, TUNABLES, tuned);
    const size_t bytes = ferry_type_size(choice->type);
    scan_kernel built = {.tile =
                             tile_fit(work, tuned[THREADS], tuned[VECTORS], larger(bytes, ferry_type_size(in_type)))};
    const size_t registers = 64;
    tile_limit(work, &built.tile, registers / divide_up(bytes, sizeof(uint32_t)), 0, bytes);
    built.is_chained =
        tuned[SINGLE_PASS] && scan_can_chain(work, &built.tile, divide_up(count, tile_elements(&built.tile)));

    variant source = variant_of(work, work->family == FERRY_FAMILY_CPU ? "scan_cpu.cl" : "scan_gpu.cl");
    tile_define(&source, &built.tile);
    operator_define(&source, choice);
    variant_define(&source, "ELEMENT", ferry_type_name(in_type));
    variant_define_number(&source, "SINGLE_PASS", built.is_chained);
    variant_define_number(&source, "CACHE_BYTES", work->info->cache_bytes);
    built.program = expression_build(work, &source, header);
    return built;
}

typedef struct {
    const operator_choice *choice;
    const expression_header *header;
    const operand *out;
    const operand *in;
    ferry_type in_type;
    bool inclusive;
} scan_pass;

static void run(job *work, const scan_kernel *kernel, const scan_pass *pass)
{
    const size_t count = pass->in->count;
    const size_t tiles = divide_up(count, tile_elements(&kernel->tile));
    const ferry_grid grid = ferry_blocks(tiles, kernel->tile.threads);
    const operand links = scan_links(work, kernel->is_chained, tiles, pass->out->element_bytes);
    if (tiles > 1 && !kernel->is_chained) {
        job_launch(work, kernel->program, "scan", grid, operand_out(&links), true, ferry_null(), operand_in(pass->in),
                   count, false);
        const ferry_type type = pass->choice->type;
        const scan_kernel for_totals = build(work, pass->choice, pass->header, type, tiles);
        run(work, &for_totals, &(scan_pass){pass->choice, pass->header, &links, &links, type, false});
    }
    const bool shares_memory = pass->out->address == pass->in->address;
    job_launch(work, kernel->program, "scan", grid, operand_inout(&links), false,
               operand_range(pass->out, shares_memory ? FERRY_ARG_INOUT : FERRY_ARG_OUT),
               operand_range(pass->in, shares_memory ? FERRY_ARG_INOUT : FERRY_ARG_IN), count, pass->inclusive);
}

void scan_in_place(job *work, const operand *array, ferry_type type)
{
    const operator_choice sum = {.type = type};
    const expression_header none = {0};
    const scan_kernel kernel = build(work, &sum, &none, type, array->count);
    run(work, &kernel, &(scan_pass){&sum, &none, array, array, type, false});
}

static ferry_status scan(job *work, const ferry_scan_options *call)
{
    const ferry_type in_type = call->in_type ? call->in_type : call->type;
    if (!job_check_number_type(work, "'type'", call->type) || !job_check_number_type(work, "'in_type'", in_type))
        return work->status;
    operand in = operand_check(work, "in", call->in, in_type, call->count, OPERAND_READ);
    operand out = operand_check(work, "out", call->out, call->type, call->count, OPERAND_WRITE);
    operand_check_same_or_apart(work, &out, &in);
    const operator_choice choice = {call->type, call->op, call->combine, call->identity};
    expression_header header = {0};
    operator_generate(work, &choice, &header);

    if (job_ok(work) && call->count > 0) {
        const scan_kernel kernel = build(work, &choice, &header, in_type, call->count);
        operand_ship(work, &in);
        operand_ship_beside(work, &out, &in);
        run(work, &kernel, &(scan_pass){&choice, &header, &out, &in, in_type, call->inclusive});
        operand_return(work, &out);
    }
    expression_free(&header);
    return job_end(work);
}

ferry_status ferry_scan_at(ferry_site site, ferry_stream *stream, const ferry_scan_options *options)
{
    job work;
    ferry_scan_options call;
    if (!job_begin(&work, site, stream, "ferry_scan") || !job_read_options(&work, &call, sizeof call, options))
        return work.status;
    return scan(&work, &call);
}

ferry_status ferry_prefix_sum_at(ferry_site site, ferry_stream *stream, ferry_type type, void *out, const void *in,
                                 size_t n)
{
    job work;
    if (!job_begin(&work, site, stream, "ferry_prefix_sum"))
        return work.status;
    return scan(&work, &(ferry_scan_options){.out = out, .type = type, .in = in, .count = n});
}

ferry_status(ferry_prefix_sum)(ferry_stream *stream, ferry_type type, void *out, const void *in, size_t n)
{
    return ferry_prefix_sum_at(FERRY_NOWHERE, stream, type, out, in, n);
}

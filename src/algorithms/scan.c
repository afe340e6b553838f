/* ferry_scan and ferry_prefix_sum. Each block scans one tile and needs the total of the tiles before it. Blocks either
 * pass those totals on within one launch (cl/kernels/chain.h), or a first launch computes them and a scan of the totals
 * follows. */
#include "algorithms/scan.h"

#include "algorithms/catalogue.h"
#include "algorithms/inputs.h"
#include "algorithms/operator.h"
#include "algorithms/self_tests/self_tests.h"
#include "algorithms/tuning.h"
#include "algorithms/types.h"
#include "base/numbers.h"

enum {
    THREADS,
    VECTORS,
    SINGLE_PASS,
    PATIENCE,
    BACKWARDS,
    SHORT,
    TUNABLES
};

static const tunable tunables[TUNABLES] = {
    [THREADS] = {"scan.threads", .cpu = 1, .portable = 256, .fast = 128, .least = 1, .most = 1024},
    [VECTORS] = {"scan.vectors", .cpu = 2048, .portable = 8, .fast = 16, .least = 1, .most = 65536},
    [SINGLE_PASS] = {"scan.single_pass", .cpu = 1, .portable = 1, .fast = 1, .least = 0, .most = 1},
    /* How often a block polls a late total, before a block does that tile's work itself. Selections use these two
     * too. */
    [PATIENCE] = {"scan.patience", .portable = 256, .fast = 256, .least = 0, .most = 1 << 20},
    /* For tests: hands out the last tile first, as the worst scheduler would. */
    [BACKWARDS] = {"scan.backwards", .least = 0, .most = 1},
    /* The most elements that take a GPU's short tile, in selections too. */
    [SHORT] = {"scan.short", .portable = 3 << 19, .fast = 3 << 19, .least = 0, .most = UINT32_MAX},
};

static unsigned radix_of_tree(const job *work)
{
    return work->family == FERRY_FAMILY_FAST ? work->library->warp_size : 32;
}

static unsigned choose_chain(const job *work, const tile_shape *tile, size_t tiles, bool goes_backwards)
{
    const bool may_wait = work->info->has_forward_progress;
    if (work->family == FERRY_FAMILY_CPU)
        return may_wait ? CHAIN_WAITS : CHAIN_NONE;
    const unsigned radix = radix_of_tree(work);
    if (chain_levels((unsigned)smaller(tiles, UINT32_MAX), radix) > tile->threads / radix)
        return CHAIN_NONE;
    return may_wait && work->family == FERRY_FAMILY_FAST && !goes_backwards ? CHAIN_WAITS : CHAIN_HELPS;
}

void scan_shorten_tile(job *work, tile_shape *tile, size_t count)
{
    const size_t threads = 256;
    const size_t vectors = 4;
    size_t tuned[TUNABLES];
    tuning_read(work, tunables, TUNABLES, tuned);
    if (work->family == FERRY_FAMILY_CPU || job_planned_count(work, count) > tuned[SHORT] || tile->vectors <= vectors)
        return;
    tile->threads = job_block_threads(work, larger(tile->threads, threads));
    tile->vectors = vectors;
}

scan_chain scan_define_chain(job *work, variant *source, const tile_shape *tile, size_t count, bool wants_single_pass)
{
    size_t tuned[TUNABLES];
    tuning_read(work, tunables, TUNABLES, tuned);
    const size_t tiles = divide_up(count, tile_elements(tile));
    source->hints.count = job_planned_count(work, count);
    const size_t planned_tiles = divide_up(source->hints.count, tile_elements(tile));
    const scan_chain chain = {
        wants_single_pass ? choose_chain(work, tile, planned_tiles, tuned[BACKWARDS]) : CHAIN_NONE, tiles};
    variant_define_number(source, "CHAIN", chain.kind);
    if (chain.kind == CHAIN_HELPS) {
        variant_define_number(source, "PATIENCE", tuned[PATIENCE]);
        variant_define_number(source, "BACKWARDS", tuned[BACKWARDS]);
    }
    return chain;
}

static operand zeroed_tree(job *work, unsigned tiles, size_t total_bytes)
{
    const unsigned radix = radix_of_tree(work);
    const size_t nodes = chain_nodes_below(chain_levels(tiles, radix), tiles, radix);
    const operand tree =
        operand_scratch(work, sizeof(uint32_t), CHAIN_HEAD_WORDS + nodes * CHAIN_NODE_WORDS(total_bytes));
    job_zero(work, tree.address, tree.count * tree.element_bytes);
    return tree;
}

_Static_assert(CHAIN_STREAM_FIRST_WORD * sizeof(uint32_t) == STREAM_ZEROS_BYTES, "the trees follow the zeros");
_Static_assert(CHAIN_STREAM_WORDS * sizeof(uint32_t) <= STREAM_MEMORY_BYTES, "the stream has room for them");

operand scan_links(job *work, const scan_chain *chain, size_t total_bytes)
{
    const unsigned tiles = (unsigned)chain->tiles;
    if (chain->tiles <= 1)
        return (operand){0};
    if (chain->kind == CHAIN_NONE)
        return operand_scratch(work, total_bytes, chain->tiles);
    if (!chain_lies_in_stream(tiles, radix_of_tree(work), (unsigned)CHAIN_NODE_WORDS(total_bytes)))
        return zeroed_tree(work, tiles, total_bytes);
    return (operand){.address = job_zeros(work), .element_bytes = sizeof(uint32_t), .count = CHAIN_STREAM_WORDS};
}

typedef struct {
    ferry_program *program;
    tile_shape tile;
    scan_chain chain;
} scan_kernel;

static scan_kernel build(job *work, const operator_choice *choice, const expression_header *header, ferry_type in_type,
                         ferry_type out_type, size_t count, bool is_of_totals)
{
    size_t tuned[TUNABLES];
    tuning_read(work, tunables, TUNABLES, tuned);
    const size_t bytes = ferry_type_size(choice->type);
    scan_kernel built = {.tile =
                             tile_fit(work, tuned[THREADS], tuned[VECTORS], larger(bytes, ferry_type_size(in_type)))};
    /* A scan of totals keeps one tile for all counts, as the self-test of the call's program could not foresee another.
     */
    if (!is_of_totals)
        scan_shorten_tile(work, &built.tile, count);
    tile_limit(work, &built.tile, tile_registers(work) / divide_up(bytes, sizeof(uint32_t)), 0, bytes);

    variant source = variant_of(work, work->family == FERRY_FAMILY_CPU ? "scan_cpu.cl" : "scan_gpu.cl");
    tile_define(&source, &built.tile);
    operator_define(&source, choice);
    /* LLVM 19 crashes Mesa's CPU driver on a scan of bytes whose identity is a constant such as 127. */
    if (bytes == 1 && work->info->emulates_gpu)
        variant_define(&source, "HIDES_IDENTITY", "1");
    variant_define(&source, "ELEMENT", type_name_stored(in_type));
    if (type_is_narrow(in_type))
        variant_define(&source, "NARROW_IN", ferry_type_name(in_type));
    if (type_is_narrow(out_type))
        variant_define(&source, "NARROW_OUT", ferry_type_name(out_type));
    built.chain = scan_define_chain(work, &source, &built.tile, count, tuned[SINGLE_PASS]);
    variant_define_number(&source, "CACHE_BYTES", work->info->cache_bytes);
    built.program = expression_build(work, &source, header);
    return built;
}

typedef struct {
    unsigned start; /* SCAN_FROM_NOTHING, _NUMBER or _MEMORY */
    ferry_arg number;
    operand memory;
} initial_value;

#define INITIAL_ARGUMENTS(initial)                                                             \
    (initial).start, (initial).start == SCAN_FROM_NUMBER ? (initial).number : ferry_arg_of(0), \
        operand_in(&(initial).memory)

typedef struct {
    const operator_choice *choice;
    const expression_header *header;
    const operand *out;
    const operand *in;
    ferry_type in_type;
    bool inclusive;
    initial_value initial;
} scan_pass;

static void run(job *work, const scan_kernel *kernel, const scan_pass *pass)
{
    const size_t count = pass->in->count;
    const size_t tiles = kernel->chain.tiles;
    const ferry_grid grid = ferry_blocks(tiles, kernel->tile.threads);
    const bool shares_memory = pass->out->address == pass->in->address;
    /* A block that helps must not read a tile that is being overwritten. After a first launch none needs help. */
    const bool shares_tree = tiles > 1 && kernel->chain.kind == CHAIN_HELPS && shares_memory;
    const operand links = shares_tree ? zeroed_tree(work, (unsigned)tiles, ferry_type_size(pass->choice->type))
                                      : scan_links(work, &kernel->chain, ferry_type_size(pass->choice->type));
    if (tiles > 1 && kernel->chain.kind == CHAIN_NONE) {
        job_launch(work, kernel->program, "scan", grid, operand_out(&links), true, ferry_null(), operand_in(pass->in),
                   count, false, shares_tree, INITIAL_ARGUMENTS(pass->initial));
        const ferry_type type = pass->choice->type;
        const scan_kernel for_totals = build(work, pass->choice, pass->header, type, type, tiles, true);
        run(work, &for_totals, &(scan_pass){pass->choice, pass->header, &links, &links, type, .inclusive = false});
    }
    if (shares_tree)
        job_launch(work, kernel->program, "scan", grid, operand_inout(&links), true, ferry_null(), operand_in(pass->in),
                   count, false, shares_tree, INITIAL_ARGUMENTS(pass->initial));
    job_launch(work, kernel->program, "scan", grid, operand_inout(&links), false,
               operand_range(pass->out, shares_memory ? FERRY_ARG_INOUT : FERRY_ARG_OUT),
               operand_range(pass->in, shares_memory ? FERRY_ARG_INOUT : FERRY_ARG_IN), count, pass->inclusive,
               shares_tree, INITIAL_ARGUMENTS(pass->initial));
}

void scan_in_place(job *work, const operand *array, ferry_type type)
{
    const operator_choice sum = {.type = type};
    const expression_header none = {0};
    const scan_kernel kernel = build(work, &sum, &none, type, type, array->count, true);
    run(work, &kernel, &(scan_pass){&sum, &none, array, array, type, .inclusive = false});
}

static initial_value check_initial(job *work, const ferry_scan_options *call)
{
    const ferry_input_kind kind = call->initial.kind;
    if (kind == FERRY_INPUT_NONE)
        return (initial_value){SCAN_FROM_NOTHING};
    if (kind != FERRY_INPUT_SCALAR && kind != FERRY_INPUT_SCALAR_FROM)
        job_refuse(work, FERRY_ERR_INVALID, "'initial' is an array. Make it with ferry_initial or ferry_initial_from.");
    const ferry_input named[FERRY_MAX_INPUTS] = {ferry_input_of("initial", kind, call->type, call->initial.value)};
    input_set checked;
    inputs_check(work, &checked, &(input_options){.named = named});
    if (kind == FERRY_INPUT_SCALAR_FROM)
        return (initial_value){SCAN_FROM_MEMORY, .memory = checked.arrays[0]};
    return (initial_value){SCAN_FROM_NUMBER, .number = checked.numbers[0]};
}

static bool check_type(job *work, const char *what, ferry_type type)
{
    if (type_is_complex(type))
        return job_refuse(work, FERRY_ERR_INVALID,
                          "%s is %s, which a scan does not take. Map each part to an array of its own, and scan those.",
                          what, type_constant(type));
    return job_check_computed_type(work, what, type);
}

static void scan(job *work, const ferry_scan_options *call)
{
    const ferry_type in_type = call->in_type ? call->in_type : call->type;
    if (!check_type(work, "'type'", call->type) || !check_type(work, "'in_type'", in_type))
        return;
    operand in = operand_check(work, "in", call->in, in_type, call->count, OPERAND_READ);
    operand out = operand_check(work, "out", call->out, call->type, call->count, OPERAND_WRITE);
    operand_check_same_or_apart(work, &out, &in);
    initial_value initial = check_initial(work, call);
    operand_check_apart(work, &out, &initial.memory);
    const operator_choice choice = {type_computed(call->type), call->op, call->combine, call->identity};
    expression_header header = {0};
    operator_generate(work, &choice, &header);

    if (job_ok(work) && call->count > 0) {
        const scan_kernel kernel = build(work, &choice, &header, in_type, call->type, call->count, false);
        operand_ship(work, &in);
        operand_ship(work, &initial.memory);
        operand_ship_beside(work, &out, &in);
        run(work, &kernel, &(scan_pass){&choice, &header, &out, &in, in_type, call->inclusive, initial});
        operand_return(work, &out);
    }
    expression_free(&header);
}

static void queue_scan(job *work, const void *options)
{
    ferry_scan_options call;
    if (job_read_options(work, &call, sizeof call, options))
        scan(work, &call);
}

ferry_status ferry_scan_at(ferry_site site, ferry_stream *stream, const ferry_scan_options *options)
{
    return algorithm_call(&scan_algorithm, site, stream, "ferry_scan", options);
}

ferry_status ferry_prefix_sum_at(ferry_site site, ferry_stream *stream, ferry_type type, void *out, const void *in,
                                 size_t n)
{
    return algorithm_call(&scan_algorithm, site, stream, "ferry_prefix_sum",
                          FERRY_OPTIONS(ferry_scan_options, .out = out, .type = type, .in = in, .count = n));
}

ferry_status(ferry_prefix_sum)(ferry_stream *stream, ferry_type type, void *out, const void *in, size_t n)
{
    return ferry_prefix_sum_at(FERRY_NOWHERE, stream, type, out, in, n);
}

static ferry_status queue_workload(const workload_call *call)
{
    return ferry_prefix_sum_at(call->site, call->stream, FERRY_U32, call->out, call->in, call->count);
}

const algorithm scan_algorithm = {
    .name = "scan",
    .queue = queue_scan,
    .self_test = self_test_of_scan,
    .tuning = {queue_workload, .on_cpu = {"scan.vectors=512,1024,4096,8192", "scan.single_pass=0"},
               .on_gpu = {"scan.threads=64,128,256,512", "scan.vectors=2,4,8,12,16", "scan.single_pass=0"}},
};

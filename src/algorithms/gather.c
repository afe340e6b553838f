/* ferry_gather and ferry_scatter: the host's side of cl/kernels/gather.cl. */
#include "algorithms/gather.h"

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
    TUNABLES
};

static const tunable tunables[TUNABLES] = {
    [THREADS] = {"gather.threads", .cpu = 1, .portable = 256, .fast = 256, .least = 1, .most = 1024},
    [VECTORS] = {"gather.vectors", .cpu = 16384, .portable = 4, .fast = 4, .least = 1, .most = 1 << 20},
};

static element_shape shape_of_elements(job *work, const ferry_indexed_options *call)
{
    size_t bytes = call->element_bytes;
    if (bytes > 0 && call->type != FERRY_UNTYPED)
        job_refuse(work, FERRY_ERR_INVALID, "both 'type' and 'element_bytes' are set. Give one.");
    if (bytes == 0 && job_check_any_type(work, "'type'", call->type))
        bytes = ferry_type_size(call->type);

    const int shift = __builtin_ctzll(bytes | (uintptr_t)call->out | (uintptr_t)call->in | sizeof(uint64_t));
    return (element_shape){type_of_bits((size_t)1 << shift), bytes >> shift};
}

/* In whole elements for the message's sake, then in words for the kernel's. */
static operand check_elements(job *work, const char *name, const void *pointer, const element_shape *shape,
                              size_t count, operand_use use)
{
    const size_t word_bytes = ferry_type_size(shape->word);
    operand_check_sized(work, name, pointer, word_bytes * shape->width, word_bytes, count, use);
    return operand_check(work, name, pointer, shape->word, capped_product(count, shape->width), use);
}

static ferry_program *build(job *work, const ferry_indexed_options *call, const element_shape *shape, ferry_grid *grid)
{
    size_t tuned[TUNABLES];
    tuning_read(work, tunables, TUNABLES, tuned);
    tile_shape tile = tile_fit(work, tuned[THREADS], tuned[VECTORS], 1);
    tile.run = 1;
    *grid = ferry_blocks(divide_up(call->count * shape->width, tile_elements(&tile)), tile.threads);
    variant source = variant_of(work, "gather.cl");
    tile_define(&source, &tile);
    variant_define(&source, "WORD", ferry_type_name(shape->word));
    variant_define(&source, "INDEX", ferry_type_name(call->index_type));
    variant_define_number(&source, "WIDE", shape->width > 1);
    return variant_build(work, &source);
}

static void copy_indexed(job *work, const ferry_indexed_options *call, bool scatters)
{
    const element_shape shape = shape_of_elements(work, call);
    if (!job_check_integer_type(work, "'index_type'", call->index_type) || call->count == 0)
        return;
    if (call->bound == 0 && !call->skip_invalid)
        job_refuse(work, FERRY_ERR_INVALID, "'bound' is 0, so no index is valid. Set it to the elements in '%s'.",
                   scatters ? "out" : "in");
    operand indices = operand_check(work, "indices", call->indices, call->index_type, call->count, OPERAND_READ);
    operand in = check_elements(work, "in", call->in, &shape, scatters ? call->count : call->bound, OPERAND_READ);
    operand out = check_elements(work, "out", call->out, &shape, scatters ? call->bound : call->count,
                                 !scatters && !call->skip_invalid ? OPERAND_WRITE : OPERAND_UPDATE);
    if (!operand_check_apart(work, &out, &in) || !operand_check_apart(work, &out, &indices) || call->bound == 0)
        return;

    work->hints = (self_test_hints){.path = scatters ? INDEXED_SCATTER : INDEXED_GATHER, .plan = &shape};
    ferry_grid grid;
    ferry_program *program = build(work, call, &shape, &grid);
    operand_ship(work, &indices);
    operand_ship(work, &in);
    operand_ship(work, &out);
    const fault outside = call->skip_invalid ? (fault){0} : fault_watch(work);
    const ferry_arg to = out.use == OPERAND_WRITE ? operand_out(&out) : operand_inout(&out);
    const operand owners =
        scatters && shape.width > 1 ? operand_scratch(work, sizeof(uint32_t), call->bound) : (operand){0};
    if (owners.count > 0)
        job_launch(work, program, "claim", grid, operand_inout(&owners), operand_in(&indices), call->count,
                   call->bound);
    if (scatters)
        job_launch(work, program, "scatter", grid, to, operand_in(&in), operand_in(&indices), FAULT_ARGUMENTS(&outside),
                   call->count, shape.width, call->bound, operand_in(&owners));
    else
        job_launch(work, program, "gather", grid, to, operand_in(&in), operand_in(&indices), FAULT_ARGUMENTS(&outside),
                   call->count, shape.width, call->bound);
    fault_report(work, &outside, "indices",
                 "is outside '%s', which has %zu elements. To pass over such indices, set skip_invalid.",
                 scatters ? "out" : "in", call->bound);
    operand_return(work, &out);
}

static void queue_indexed(job *work, const void *given)
{
    const indexed_call *call = given;
    ferry_indexed_options options;
    if (job_read_options(work, &options, sizeof options, call->options))
        copy_indexed(work, &options, call->scatters);
}

ferry_status ferry_gather_at(ferry_site site, ferry_stream *stream, const ferry_indexed_options *copy)
{
    return algorithm_call(&indexed_algorithm, site, stream, "ferry_gather", &(indexed_call){copy, false});
}

ferry_status ferry_scatter_at(ferry_site site, ferry_stream *stream, const ferry_indexed_options *copy)
{
    return algorithm_call(&indexed_algorithm, site, stream, "ferry_scatter", &(indexed_call){copy, true});
}

static ferry_status queue_workload(const workload_call *call)
{
    return ferry_gather_at(call->site, call->stream,
                           FERRY_OPTIONS(ferry_indexed_options, .out = call->out, .type = FERRY_U32, .in = call->in,
                                         .indices = call->in, .index_type = FERRY_U32, .count = call->count,
                                         .bound = call->count, .skip_invalid = true));
}

const algorithm indexed_algorithm = {
    .name = "gather",
    .queue = queue_indexed,
    .self_test = self_test_of_indexed,
    .tuning = {queue_workload, INPUT_INDICES, .on_cpu = {"gather.vectors=2048,65536"},
               .on_gpu = {"gather.threads=64,128,256,512", "gather.vectors=1,2,4,8"}},
};

#include "tune/workloads.h"

#include "base/numbers.h"

#define HISTOGRAM_BINS 256

static ferry_status queue_map(const workload_call *call)
{
    return ferry_map_at(call->site, call->stream,
                        FERRY_OPTIONS(ferry_map_options, .out = call->out, .type = FERRY_U32, .in = call->in,
                                      .count = call->count, .expression = "3 * x + 1"));
}

static ferry_status queue_reduce(const workload_call *call)
{
    return ferry_sum_at(call->site, call->stream, FERRY_U32, call->out, call->in, call->count);
}

static ferry_status queue_scan(const workload_call *call)
{
    return ferry_prefix_sum_at(call->site, call->stream, FERRY_U32, call->out, call->in, call->count);
}

/* Half are chosen, which is more than the capacity: so no element of the output is left unspecified. */
static ferry_status queue_select(const workload_call *call)
{
    return ferry_select_at(call->site, call->stream,
                           FERRY_OPTIONS(ferry_select_options, .out = call->out, .type = FERRY_U32, .in = call->in,
                                         .count = call->count, .predicate = "x & 1", .capacity = call->count / 20 * 9));
}

static ferry_status queue_gather(const workload_call *call)
{
    return ferry_gather_at(call->site, call->stream,
                           FERRY_OPTIONS(ferry_indexed_options, .out = call->out, .type = FERRY_U32, .in = call->in,
                                         .indices = call->in, .index_type = FERRY_U32, .count = call->count,
                                         .bound = call->count, .skip_invalid = true));
}

static ferry_status queue_sort(const workload_call *call)
{
    ferry_copy_at(call->site, call->stream, call->out, call->in, call->count * sizeof(uint32_t));
    return ferry_sort_at(call->site, call->stream, FERRY_U32, call->out, call->count);
}

static ferry_status queue_histogram(const workload_call *call)
{
    return ferry_histogram_at(call->site, call->stream,
                              FERRY_OPTIONS(ferry_histogram_options, .type = FERRY_U8, .in = call->in,
                                            .count = call->count * sizeof(uint32_t), .counts = call->out,
                                            .bins = HISTOGRAM_BINS));
}

static size_t square_side(const workload_call *call)
{
    return (size_t)1 << (log2_down(call->count) / 2);
}

static ferry_status queue_transpose(const workload_call *call)
{
    const size_t side = square_side(call);
    return ferry_transpose_batch_at(call->site, call->stream, 1,
                                    FERRY_OPTIONS(ferry_transpose_options, .type = FERRY_U32, .out = call->out,
                                                  .in = call->in, .rows = side, .columns = call->count / side));
}

static ferry_status queue_gemm(const workload_call *call)
{
    const size_t side = square_side(call);
    return ferry_matmul_at(call->site, call->stream, FERRY_F32, call->out, call->in, call->in, side, side, side);
}

const workload workloads[] = {
    {"map", queue_map, .on_cpu = {"map.vectors=256,1024,8192"},
     .on_gpu = {"map.threads=64,128,256,512,1024", "map.vectors=1,2,4"}},
    {"reduce", queue_reduce, .results = 1, .on_cpu = {"reduce.vectors=64,128"},
     .on_gpu = {"reduce.threads=64,128,256,512,1024", "reduce.vectors=2,4,8", "reduce.blocks=4,8,16,32"}},
    {"scan", queue_scan, .on_cpu = {"scan.vectors=512,1024,4096,8192", "scan.single_pass=0"},
     .on_gpu = {"scan.threads=64,128,256,512", "scan.vectors=2,4,8,12,16", "scan.single_pass=0"}},
    {"select", queue_select, .on_cpu = {"select.vectors=256,512,2048,4096", "select.single_pass=0"},
     .on_gpu = {"select.threads=64,128,256,512", "select.vectors=2,4,8,16", "select.single_pass=0"}},
    {"gather", queue_gather, INPUT_INDICES, .on_cpu = {"gather.vectors=2048,65536"},
     .on_gpu = {"gather.threads=64,128,256,512", "gather.vectors=1,2,4,8"}},
    {"sort", queue_sort, .on_cpu = {"sort.blocks=1,2,8,16"},
     .on_gpu = {"sort.items=7,11,15,19,23,27,31,35", "sort.blocks=2,4,8,16", "sort.sector=64"}},
    {"histogram", queue_histogram, .results = HISTOGRAM_BINS, .on_cpu = {"histogram.blocks=1,2,8"},
     .on_gpu = {"histogram.threads=128,256,512,1024", "histogram.vectors=1,2,4,8", "histogram.blocks=2,4,8,16"}},
    {"transpose", queue_transpose,
     .on_cpu = {"transpose.tile_rows=32,64,256", "transpose.tile_bytes=32768,65536,262144"},
     .on_gpu = {"transpose.tile_rows=32,64", "transpose.tile_bytes=8192,16384", "transpose.threads=128,256,512"}},
    {"gemm", queue_gemm, INPUT_FLOATS,
     .on_cpu = {"gemm.tile_k=128,384,512", "gemm.tile_m=256,512,2048", "gemm.tile_n=256,1024"},
     .on_gpu = {"gemm.favourite=2,3,4"}},
    {0},
};

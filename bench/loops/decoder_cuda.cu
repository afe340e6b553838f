/* The decoder in CUDA, with a kernel for each of Ferry's calls. */
#include "loops/decoder.h"
#include "support/cuda.h"

#include <cub/block/block_reduce.cuh>

namespace
{

constexpr unsigned THREADS = 256;

decoder_weights *weights;
decoder_state *state;
cudaStream_t stream;
cudaGraphExec_t graph;

__global__ void product(float *out, const float *matrix, const float *x, unsigned columns)
{
    const unsigned row = (blockIdx.x * THREADS + threadIdx.x) / 32, lane = threadIdx.x % 32;
    float sum = 0;
    for (unsigned column = lane; column < columns; column += 32)
        sum += matrix[row * columns + column] * x[column];
    for (unsigned width = 16; width > 0; width /= 2)
        sum += __shfl_xor_sync(~0U, sum, width);
    if (lane == 0)
        out[row] = sum;
}

__global__ void embed(decoder_state *s, const float *embedding)
{
    s->x[threadIdx.x] = embedding[s->token * WIDTH + threadIdx.x];
}

__global__ void sum_squares(decoder_state *s)
{
    const float total = cub::BlockReduce<float, WIDTH>().Sum(s->x[threadIdx.x] * s->x[threadIdx.x]);
    if (threadIdx.x == 0)
        s->squares = total;
}

__global__ void normalise(decoder_state *s, const float *gains)
{
    s->normed[threadIdx.x] = s->x[threadIdx.x] * rsqrtf(s->squares / WIDTH) * gains[threadIdx.x];
}

__global__ void turn(float *out, const float *x, const uint32_t *position)
{
    const unsigned i = threadIdx.x;
    const float angle = *position * exp2f(-0.1f * (i / 2));
    out[i] = x[i] * cosf(angle) + (i % 2 ? 1 : -1) * x[i ^ 1] * sinf(angle);
}

__global__ void remember(decoder_state *s, unsigned layer)
{
    s->keys[layer][s->position * WIDTH + threadIdx.x] = s->turned_k[threadIdx.x];
    s->values[layer][threadIdx.x * CONTEXT + s->position] = s->v[threadIdx.x];
}

struct higher {
    __device__ float operator()(float a, float b) const
    {
        return fmaxf(a, b);
    }
};

__global__ void find_peak(decoder_state *s)
{
    const float own = threadIdx.x <= s->position ? s->scores[threadIdx.x] : -INFINITY;
    const float peak = cub::BlockReduce<float, CONTEXT>().Reduce(own, higher());
    if (threadIdx.x == 0)
        s->peak = peak;
}

__global__ void weigh(decoder_state *s)
{
    s->scores[threadIdx.x] = threadIdx.x <= s->position ? expf((s->scores[threadIdx.x] - s->peak) / 16) : 0;
}

__global__ void sum_weights(decoder_state *s)
{
    const float total = cub::BlockReduce<float, CONTEXT>().Sum(s->scores[threadIdx.x]);
    if (threadIdx.x == 0)
        s->total = total;
}

__global__ void share(decoder_state *s)
{
    s->scores[threadIdx.x] /= s->total;
}

__global__ void add(decoder_state *s)
{
    s->x[threadIdx.x] += s->normed[threadIdx.x];
}

__global__ void gate(decoder_state *s)
{
    const float x = s->gate[threadIdx.x];
    s->gate[threadIdx.x] = x / (1 + expf(-x)) * s->up[threadIdx.x];
}

__global__ void choose(decoder_state *s)
{
    using pair = cub::KeyValuePair<int, float>;
    const pair best = cub::BlockReduce<pair, WORDS>().Reduce(
        pair(static_cast<int>(threadIdx.x), s->logits[threadIdx.x]), cub::ArgMax());
    if (threadIdx.x == 0)
        s->token = static_cast<uint64_t>(best.key);
}

__global__ void advance(decoder_state *s)
{
    s->position++;
}

#define ONE_BLOCK(kernel, threads, ...) kernel<<<1, threads, 0, stream>>>(__VA_ARGS__)

void multiply(float *out, const float *matrix, const float *x, unsigned rows, unsigned columns)
{
    product<<<rows * 32 / THREADS, THREADS, 0, stream>>>(out, matrix, x, columns);
}

void queue_norm(const float *gains)
{
    ONE_BLOCK(sum_squares, WIDTH, state);
    ONE_BLOCK(normalise, WIDTH, state, gains);
}

void queue_layer(unsigned layer)
{
    decoder_state *s = state;
    const layer_weights *w = &weights->layers[layer];
    queue_norm(w->gains[0]);
    multiply(s->q, w->q, s->normed, WIDTH, WIDTH);
    multiply(s->k, w->k, s->normed, WIDTH, WIDTH);
    multiply(s->v, w->v, s->normed, WIDTH, WIDTH);
    ONE_BLOCK(turn, WIDTH, s->turned_q, s->q, &s->position);
    ONE_BLOCK(turn, WIDTH, s->turned_k, s->k, &s->position);
    ONE_BLOCK(remember, WIDTH, s, layer);
    multiply(s->scores, s->keys[layer], s->turned_q, CONTEXT, WIDTH);
    ONE_BLOCK(find_peak, CONTEXT, s);
    ONE_BLOCK(weigh, CONTEXT, s);
    ONE_BLOCK(sum_weights, CONTEXT, s);
    ONE_BLOCK(share, CONTEXT, s);
    multiply(s->mixed, s->values[layer], s->scores, WIDTH, CONTEXT);
    multiply(s->normed, w->o, s->mixed, WIDTH, WIDTH);
    ONE_BLOCK(add, WIDTH, s);
    queue_norm(w->gains[1]);
    multiply(s->gate, w->gate, s->normed, HIDDEN, WIDTH);
    multiply(s->up, w->up, s->normed, HIDDEN, WIDTH);
    ONE_BLOCK(gate, HIDDEN, s);
    multiply(s->normed, w->down, s->gate, WIDTH, HIDDEN);
    ONE_BLOCK(add, WIDTH, s);
}

void queue_token()
{
    ONE_BLOCK(embed, WIDTH, state, weights->embedding);
    for (unsigned layer = 0; layer < LAYERS; layer++)
        queue_layer(layer);
    queue_norm(weights->gains);
    multiply(state->logits, weights->logits, state->normed, WORDS, WIDTH);
    ONE_BLOCK(choose, WORDS, state);
    ONE_BLOCK(advance, 1, state);
}

} // namespace

bool decoder_cuda_load(const ferry_device_info *device, const decoder_weights *on_host)
{
    if (!cuda_choose(device))
        return false;
    cuda_ok(cudaMalloc(&weights, sizeof *weights));
    cuda_ok(cudaMalloc(&state, sizeof *state));
    cuda_ok(cudaMemcpy(weights, on_host, sizeof *weights, cudaMemcpyHostToDevice));
    cuda_ok(cudaStreamCreate(&stream));
    cudaGraph_t captured;
    cuda_ok(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
    queue_token();
    cuda_ok(cudaStreamEndCapture(stream, &captured));
    cuda_ok(cudaGraphInstantiate(&graph, captured));
    cuda_ok(cudaGraphDestroy(captured));
    return true;
}

void decoder_cuda_restart(void)
{
    cuda_ok(cudaMemset(state, 0, sizeof *state));
    cuda_ok(cudaDeviceSynchronize());
}

void decoder_cuda_run(bool as_graph, unsigned tokens)
{
    for (unsigned token = 0; token < tokens; token++) {
        if (as_graph)
            cuda_ok(cudaGraphLaunch(graph, stream));
        else
            queue_token();
    }
    cuda_ok(cudaStreamSynchronize(stream));
}

void decoder_cuda_read(float *logits)
{
    cuda_ok(cudaMemcpy(logits, state->logits, sizeof state->logits, cudaMemcpyDeviceToHost));
}

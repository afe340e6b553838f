/* A whole program of small calls: a transformer decoder that picks each next token on the device. Its products are its
 * own kernel, and its norms, rotations, softmax and gates are expressions. */
#include "loops/decoder.h"

#include "support/report.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

typedef enum {
    UNRECORDED,
    RECORDED,
    CUDA_CALLS,
    CUDA_GRAPH,
    FORMS
} form;

static ferry_stream *stream;
static ferry_kernel *product, *remember;
static size_t threads_for_row;
static const decoder_weights *weights;
static decoder_state *state;
static ferry_graph *graph;
static unsigned tokens;

static void multiply(float *out, const float *matrix, const float *x, size_t rows, size_t columns)
{
    const ferry_grid grid = ferry_with_block(ferry_exactly(rows * threads_for_row), threads_for_row > 1 ? 256 : 32);
    ferry_launch(stream, product, grid, ferry_out(out, rows), ferry_in(matrix, rows * columns), ferry_in(x, columns),
                 columns);
}

#define MAP(to, n, words, ...) \
    ferry_map(stream, .out = (to), .type = FERRY_F32, .count = (n), .expression = (words), .inputs = {__VA_ARGS__})
#define REDUCE(to, how, n, words, ...)                                                                     \
    ferry_reduce(stream, .out = (to), .type = FERRY_F32, .count = (n), .expression = (words), .op = (how), \
                 .inputs = {__VA_ARGS__})

static void queue_norm(const float *gains)
{
    REDUCE(&state->squares, FERRY_OP_SUM, WIDTH, "x * x", ferry_array("x", state->x));
    MAP(state->normed, WIDTH, "x * rsqrt(squares / n) * gain", ferry_array("x", state->x), ferry_array("gain", gains),
        ferry_scalar_from("squares", &state->squares), ferry_scalar("n", WIDTH));
}

static void queue_turn(float *out, const float *x)
{
    MAP(out, WIDTH,
        "x[i] * cos(at * exp2(-0.1f * (i / 2))) + (i % 2 ? 1 : -1) * x[i ^ 1] * sin(at * exp2(-0.1f * (i / 2)))",
        ferry_padded("x", x, WIDTH), ferry_scalar_from("at", &state->position));
}

static void queue_softmax(void)
{
    decoder_state *s = state;
    const ferry_input x = ferry_array("x", s->scores);
    const ferry_input at = ferry_scalar_from("at", &s->position);
    REDUCE(&s->peak, FERRY_OP_MAX, CONTEXT, "i <= at ? x : -INFINITY", x, at);
    MAP(s->scores, CONTEXT, "i <= at ? exp((x - peak) / 16) : 0", x, at, ferry_scalar_from("peak", &s->peak));
    REDUCE(&s->total, FERRY_OP_SUM, CONTEXT, "x", x);
    MAP(s->scores, CONTEXT, "x / total", x, ferry_scalar_from("total", &s->total));
}

static void queue_layer(size_t layer)
{
    decoder_state *s = state;
    const layer_weights *w = &weights->layers[layer];
    const size_t cached = (size_t)CONTEXT * WIDTH;
    queue_norm(w->gains[0]);
    multiply(s->q, w->q, s->normed, WIDTH, WIDTH);
    multiply(s->k, w->k, s->normed, WIDTH, WIDTH);
    multiply(s->v, w->v, s->normed, WIDTH, WIDTH);
    queue_turn(s->turned_q, s->q);
    queue_turn(s->turned_k, s->k);
    ferry_launch(stream, remember, ferry_blocks(1, WIDTH), ferry_inout(s->keys[layer], cached),
                 ferry_inout(s->values[layer], cached), ferry_in(s->turned_k, WIDTH), ferry_in(s->v, WIDTH),
                 ferry_in(&s->position, 1), CONTEXT);
    multiply(s->scores, s->keys[layer], s->turned_q, CONTEXT, WIDTH);
    queue_softmax();
    multiply(s->mixed, s->values[layer], s->scores, WIDTH, CONTEXT);
    multiply(s->normed, w->o, s->mixed, WIDTH, WIDTH);
    MAP(s->x, WIDTH, "x + y", ferry_array("x", s->x), ferry_array("y", s->normed));
    queue_norm(w->gains[1]);
    multiply(s->gate, w->gate, s->normed, HIDDEN, WIDTH);
    multiply(s->up, w->up, s->normed, HIDDEN, WIDTH);
    MAP(s->gate, HIDDEN, "x / (1 + exp(-x)) * up", ferry_array("x", s->gate), ferry_array("up", s->up));
    multiply(s->normed, w->down, s->gate, WIDTH, HIDDEN);
    MAP(s->x, WIDTH, "x + y", ferry_array("x", s->x), ferry_array("y", s->normed));
}

static void queue_token(void)
{
    decoder_state *s = state;
    MAP(s->x, WIDTH, "embedding[token * n + i]", ferry_table("embedding", weights->embedding, WORDS * WIDTH),
        ferry_scalar_from("token", &s->token), ferry_scalar("n", WIDTH));
    for (size_t layer = 0; layer < LAYERS; layer++)
        queue_layer(layer);
    queue_norm(weights->gains);
    multiply(s->logits, weights->logits, s->normed, WORDS, WIDTH);
    ferry_reduce(stream, .out = &s->peak, .type = FERRY_F32, .in = s->logits, .count = WORDS, .op = FERRY_OP_MAX,
                 .index = &s->token);
    ferry_map(stream, .out = &s->position, .type = FERRY_U32, .in = &s->position, .count = 1, .expression = "x + 1");
}

static void restart(void *context)
{
#ifdef HAVE_CUDA
    if (*(const form *)context >= CUDA_CALLS) {
        decoder_cuda_restart();
        return;
    }
#endif
    (void)context;
    ferry_fill(stream, state, &(uint32_t){0}, sizeof(uint32_t), sizeof *state / sizeof(uint32_t));
    bench_ok(ferry_wait(stream));
}

static void run(void *context)
{
    const form how = *(const form *)context;
#ifdef HAVE_CUDA
    if (how >= CUDA_CALLS) {
        decoder_cuda_run(how == CUDA_GRAPH, tokens);
        return;
    }
#endif
    for (unsigned token = 0; token < tokens && how == UNRECORDED; token++)
        queue_token();
    if (how == RECORDED)
        ferry_replay(stream, graph, tokens);
    bench_ok(ferry_wait(stream));
}

static void multiply_here(float *out, const float *matrix, const float *x, size_t rows, size_t columns)
{
    for (size_t row = 0; row < rows; row++) {
        double sum = 0;
        for (size_t column = 0; column < columns; column++)
            sum += (double)matrix[row * columns + column] * x[column];
        out[row] = (float)sum;
    }
}

/* Also adds what the last product left in `normed`. */
static void normalise_here(decoder_state *s, const float *gains)
{
    float squares = 0;
    for (size_t i = 0; i < WIDTH; i++) {
        s->x[i] += s->normed[i];
        squares += s->x[i] * s->x[i];
    }
    for (size_t i = 0; i < WIDTH; i++)
        s->normed[i] = s->x[i] / sqrtf(squares / WIDTH) * gains[i];
}

static void attend_here(decoder_state *s, size_t layer)
{
    for (size_t i = 0; i < WIDTH; i++) {
        const size_t pair = i / 2;
        const float angle = (float)s->position * exp2f(-0.1f * (float)pair);
        const float sign = i % 2 ? 1 : -1;
        s->turned_q[i] = s->q[i] * cosf(angle) + sign * s->q[i ^ 1] * sinf(angle);
        s->keys[layer][(size_t)s->position * WIDTH + i] = s->k[i] * cosf(angle) + sign * s->k[i ^ 1] * sinf(angle);
        s->values[layer][i * CONTEXT + s->position] = s->v[i];
    }
    multiply_here(s->scores, s->keys[layer], s->turned_q, CONTEXT, WIDTH);
    float total = 0;
    for (size_t i = 0; i < CONTEXT; i++)
        total += s->scores[i] = i <= s->position ? expf(s->scores[i] / 16) : 0;
    for (size_t i = 0; i < CONTEXT; i++)
        s->scores[i] /= total;
    multiply_here(s->mixed, s->values[layer], s->scores, WIDTH, CONTEXT);
}

static void decode_here(decoder_state *s, const decoder_weights *all)
{
    memcpy(s->x, all->embedding + s->token * WIDTH, sizeof s->x);
    memset(s->normed, 0, sizeof s->normed);
    for (size_t layer = 0; layer < LAYERS; layer++) {
        const layer_weights *w = &all->layers[layer];
        normalise_here(s, w->gains[0]);
        multiply_here(s->q, w->q, s->normed, WIDTH, WIDTH);
        multiply_here(s->k, w->k, s->normed, WIDTH, WIDTH);
        multiply_here(s->v, w->v, s->normed, WIDTH, WIDTH);
        attend_here(s, layer);
        multiply_here(s->normed, w->o, s->mixed, WIDTH, WIDTH);
        normalise_here(s, w->gains[1]);
        multiply_here(s->gate, w->gate, s->normed, HIDDEN, WIDTH);
        multiply_here(s->up, w->up, s->normed, HIDDEN, WIDTH);
        for (size_t i = 0; i < HIDDEN; i++)
            s->gate[i] = s->gate[i] / (1 + expf(-s->gate[i])) * s->up[i];
        multiply_here(s->normed, w->down, s->gate, WIDTH, HIDDEN);
    }
    normalise_here(s, all->gains);
    multiply_here(s->logits, all->logits, s->normed, WORDS, WIDTH);
    for (size_t word = 0; word < WORDS; word++)
        s->token = word == 0 || s->logits[word] > s->logits[s->token] ? word : s->token;
    s->position++;
}

static decoder_weights *invent_weights(void)
{
    decoder_weights *made = malloc(sizeof *made);
    bench_require(made != NULL, "there is host memory");
    uint64_t seed = 1;
    float *numbers = (float *)made;
    for (size_t i = 0; i < sizeof *made / sizeof *numbers; i++)
        numbers[i] = ((float)bench_random(&seed) * 0x1p-31f - 1) / 12;
    for (size_t i = 0; i < WIDTH; i++) {
        made->gains[i] += 1;
        for (size_t layer = 0; layer < LAYERS; layer++) {
            made->layers[layer].gains[0][i] += 1;
            made->layers[layer].gains[1][i] += 1;
        }
    }
    return made;
}

/* The last token's logits depend on every token before it. */
static void check(form how, const decoder_state *expected)
{
    float logits[WORDS];
    restart(&how);
    run(&how);
    bench_ok(ferry_copy_wait(stream, logits, state->logits, sizeof logits));
#ifdef HAVE_CUDA
    if (how >= CUDA_CALLS)
        decoder_cuda_read(logits);
#endif
    for (size_t word = 0; word < WORDS; word++)
        bench_require(fabsf(logits[word] - expected->logits[word]) < 1e-3f, "the logits are those of plain C");
}

static void build(ferry_device *device)
{
    ferry_program *program = ferry_build_file(device, KERNELS, ferry_warp_options(device));
    uint32_t warp_size = 0;
    ferry_launch(stream, ferry_kernel_get(program, "warp_size"), ferry_exactly(1), ferry_out(&warp_size, 1));
    bench_ok(ferry_wait(stream));
    threads_for_row = ferry_device_describe(device)->kind == FERRY_CPU ? 1 : warp_size;
    product = ferry_kernel_get(program, threads_for_row > 1 ? "product" : "product_by_rows");
    remember = ferry_kernel_get(program, "remember");
}

int main(int argc, char **argv)
{
    static const char *const names[FORMS] = {"a token, unrecorded", "a token, recorded", "CUDA", "CUDA graph"};
    static decoder_state expected;
    ferry_device *device = bench_begin(argc, argv);
    stream = ferry_default_stream(device);
    tokens = bench_is_quick() ? 2 : CONTEXT;
    build(device);
    decoder_weights *on_host = invent_weights();
    decoder_weights *there = ferry_alloc(device, FERRY_MEM_DEVICE, sizeof *there);
    state = ferry_alloc(device, FERRY_MEM_DEVICE, sizeof *state);
    bench_ok(ferry_copy_wait(stream, there, on_host, sizeof *there));
    weights = there;
    for (unsigned token = 0; token < tokens; token++)
        decode_here(&expected, on_host);
    ferry_graph_begin(stream);
    queue_token();
    graph = ferry_graph_end(stream);
    bench_require(graph != NULL, "the token is recorded");

    form count = CUDA_CALLS;
#ifdef HAVE_CUDA
    count = decoder_cuda_load(ferry_device_describe(device), on_host) ? FORMS : count;
#endif
    form forms[FORMS];
    bench_side sides[FORMS];
    double seconds[FORMS] = {0};
    for (form how = UNRECORDED; how < count; how++) {
        forms[how] = how;
        sides[how] = (bench_side){names[how], run, &forms[how], restart};
        check(how, &expected);
    }
    bench_time(sides, count, 7, seconds);
    static const form pairs[][2] = {
        {RECORDED, UNRECORDED}, {UNRECORDED, CUDA_CALLS}, {RECORDED, CUDA_CALLS}, {RECORDED, CUDA_GRAPH}};
    for (size_t i = 0; i < 4 && pairs[i][1] < count; i++)
        bench_report(&(bench_figure){.name = names[pairs[i][0]],
                                     .seconds = seconds[pairs[i][0]] / tokens,
                                     .baseline = names[pairs[i][1]],
                                     .baseline_seconds = seconds[pairs[i][1]] / tokens});
    free(on_host);
    return bench_end(device);
}

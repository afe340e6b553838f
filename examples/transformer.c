/* One layer of a transformer, in halves that add in floats: attention with several heads, then a perceptron. */
#include <ferry.h>

#include <math.h>
#include <stdio.h>

#define TOKENS 32UL
#define HEADS 4UL
#define HEAD 16UL
#define WIDTH (HEADS * HEAD)
#define HIDDEN (2 * WIDTH)

/* Each matrix of weights has a row for each of its outputs. */
typedef struct {
    ferry_f16 x[TOKENS][WIDTH], qkv[3 * WIDTH][WIDTH], mix[WIDTH][WIDTH], up[HIDDEN][WIDTH], down[WIDTH][HIDDEN];
} layer;

static ferry_stream *s;

/* out = in transpose(weights) + keep out */
static void linear(void *out, double keep, const void *in, const void *weights, size_t outputs, size_t inputs)
{
    ferry_gemm(s, 1, keep, .type = FERRY_F16, .c = out, .a = in, .b = weights, .m = TOKENS, .n = outputs, .k = inputs,
               .transpose_b = true);
}

static void run(layer *on)
{
    ferry_f16 *qkv = (ferry_f16 *)ferry_scratch(s, TOKENS * 3 * WIDTH * sizeof *qkv);
    float *scores = (float *)ferry_scratch(s, HEADS * TOKENS * TOKENS * sizeof *scores);
    ferry_f16 *shares = (ferry_f16 *)ferry_scratch(s, HEADS * TOKENS * TOKENS * sizeof *shares);
    ferry_f16 *inner = (ferry_f16 *)ferry_scratch(s, TOKENS * HIDDEN * sizeof *inner);
    ferry_program *program = ferry_build_file(ferry_stream_device(s), "transformer.cl", NULL);

    /* The heads are a batch of matrices that lie side by side, so nothing is copied to split or join them. */
    linear(qkv, 0, on->x, on->qkv, 3 * WIDTH, WIDTH);
    ferry_gemm_batch(s, HEADS, 1 / sqrt(HEAD), 0, .type = FERRY_F16, .c = scores, .a = qkv, .b = qkv + WIDTH,
                     .m = TOKENS, .n = TOKENS, .k = HEAD, .lda = 3 * WIDTH, .ldb = 3 * WIDTH, .stride_a = HEAD,
                     .stride_b = HEAD, .stride_c = TOKENS * TOKENS, .transpose_b = true, .c_type = FERRY_F32);
    ferry_launch(s, ferry_kernel_get(program, "causal_softmax"), ferry_exactly(HEADS * TOKENS), shares, scores, TOKENS);
    ferry_gemm_batch(s, HEADS, 1, 0, .type = FERRY_F16, .c = inner, .a = shares, .b = qkv + 2 * WIDTH, .m = TOKENS,
                     .n = HEAD, .k = TOKENS, .ldb = 3 * WIDTH, .ldc = WIDTH, .stride_a = TOKENS * TOKENS,
                     .stride_b = HEAD, .stride_c = HEAD);
    linear(on->x, 1, inner, on->mix, WIDTH, WIDTH);

    linear(inner, 0, on->x, on->up, HIDDEN, WIDTH);
    ferry_map(s, .out = inner, .type = FERRY_F16, .in = inner, .count = TOKENS * HIDDEN,
              .expression = "x / (1 + exp(-x))");
    linear(on->x, 1, inner, on->down, WIDTH, HIDDEN);

    ferry_free(qkv);
    ferry_free(scores);
    ferry_free(shares);
    ferry_free(inner);
    ferry_program_release(program);
}

static void add_product(double *out, const double *in, const ferry_f16 *weights, size_t outputs, size_t inputs)
{
    for (size_t i = 0; i < outputs * inputs; i++)
        out[i / inputs] += ferry_from_f16(weights[i]) * in[i % inputs];
}

/* The last token, in plain C. */
static void expect(double *x, const layer *given)
{
    static double qkv[TOKENS][3 * WIDTH];
    for (size_t token = 0; token < TOKENS; token++) {
        for (size_t i = 0; i < WIDTH; i++)
            x[i] = ferry_from_f16(given->x[token][i]);
        add_product(qkv[token], x, given->qkv[0], 3 * WIDTH, WIDTH);
    }
    double attended[WIDTH] = {0};
    for (size_t i = 0; i < WIDTH; i++) {
        double total = 0;
        for (size_t token = 0; token < TOKENS; token++) {
            double score = 0;
            for (size_t j = i / HEAD * HEAD; j < (i / HEAD + 1) * HEAD; j++)
                score += qkv[TOKENS - 1][j] * qkv[token][WIDTH + j] / sqrt(HEAD);
            attended[i] += exp(score) * qkv[token][2 * WIDTH + i];
            total += exp(score);
        }
        attended[i] /= total;
    }
    add_product(x, attended, given->mix[0], WIDTH, WIDTH);
    double inner[HIDDEN] = {0};
    add_product(inner, x, given->up[0], HIDDEN, WIDTH);
    for (size_t i = 0; i < HIDDEN; i++)
        inner[i] /= 1 + exp(-inner[i]);
    add_product(x, inner, given->down[0], WIDTH, HIDDEN);
}

int main(void)
{
    static layer before;
    ferry_f16 last[WIDTH];
    ferry_device *gpu = ferry_open(NULL);
    s = ferry_default_stream(gpu);
    layer *resident = (layer *)ferry_alloc(gpu, FERRY_MEM_DEVICE, sizeof *resident);
    ferry_random_normal(s, FERRY_F16, resident, sizeof *resident / sizeof(ferry_f16), 0, 0.25, .seed = 1);
    ferry_copy(s, &before, resident, sizeof before);
    run(resident);
    ferry_copy(s, last, resident->x[TOKENS - 1], sizeof last);
    if (ferry_close(gpu) != FERRY_OK) {
        fprintf(stderr, "%s\n", ferry_last_error());
        return 1;
    }

    double expected[WIDTH];
    expect(expected, &before);
    int wrong = 0;
    for (size_t i = 0; i < WIDTH; i++)
        wrong += !(fabs(ferry_from_f16(last[i]) - expected[i]) < 0.01);
    printf("transformer: %d of the last token's %lu numbers are wrong\n", wrong, WIDTH);
    return wrong != 0;
}

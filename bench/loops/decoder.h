/* A small transformer decoder with one head, as decoder.c and decoder_cuda.cu share it. */
#ifndef FERRY_BENCH_DECODER_H
#define FERRY_BENCH_DECODER_H

#include <ferry.h>

#ifdef __cplusplus
extern "C" {
#endif

enum {
    LAYERS = 6,
    WIDTH = 256,
    HIDDEN = 768,
    WORDS = 512,
    CONTEXT = 64 /* and so many tokens make one run */
};

/* Each matrix has a row for each element of its result. */
typedef struct {
    float gains[2][WIDTH];
    float q[WIDTH * WIDTH], k[WIDTH * WIDTH], v[WIDTH * WIDTH], o[WIDTH * WIDTH];
    float gate[HIDDEN * WIDTH], up[HIDDEN * WIDTH], down[WIDTH * HIDDEN];
} layer_weights;

typedef struct {
    layer_weights layers[LAYERS];
    float embedding[WORDS * WIDTH];
    float gains[WIDTH];
    float logits[WORDS * WIDTH];
} decoder_weights;

/* It starts as zeros. The values are kept transposed, so that attending is a product like the others. */
typedef struct {
    uint64_t token;
    uint32_t position;
    float squares, peak, total;
    float spare[2];
    float x[WIDTH], normed[WIDTH], q[WIDTH], k[WIDTH], v[WIDTH], turned_q[WIDTH], turned_k[WIDTH], mixed[WIDTH];
    float scores[CONTEXT], gate[HIDDEN], up[HIDDEN], logits[WORDS];
    float keys[LAYERS][CONTEXT * WIDTH], values[LAYERS][WIDTH * CONTEXT];
} decoder_state;

/* False if CUDA cannot use the device. */
bool decoder_cuda_load(const ferry_device_info *device, const decoder_weights *weights);
void decoder_cuda_restart(void);
/* Returns once they have finished. */
void decoder_cuda_run(bool as_graph, unsigned tokens);
void decoder_cuda_read(float *logits);

#ifdef __cplusplus
}
#endif

#endif

/* What the manual's code takes for granted: on every page, then on docs/NAME.md under PAGE_NAME. */
#include <ferry.h>

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

extern ferry_device *gpu;
extern ferry_stream *s;
extern ferry_kernel *kernel, *blur, *saxpy, *step;
extern ferry_grid grid;
extern const char *source;
extern size_t n, m, k, width, height, rows;
extern int steps;
extern float *dx, *dy, *src, *dst, total;
#ifdef PAGE_REFERENCE_MEMORY
extern size_t x, y;
extern uint8_t *tile, *image;
#else
extern float *x, *y;
#endif

#ifdef __cplusplus
#include <stdexcept>
#include <vector>
#endif

#if defined(PAGE_ALGORITHMS) || defined(PAGE_REFERENCE_REDUCE) || defined(PAGE_REFERENCE_SELECT)
extern float *v, *grey, *highs, *hot, *t, *q, *totals, peak, dot;
extern double *p, product;
extern uint8_t *bytes;
extern uint32_t *ramp, *starts, *sizes, *order, *column;
extern uint64_t total64, where, how_many;
extern struct particle {
    float at[3];
} * particles, *sorted;
#endif

#if (defined(PAGE_SCALING) || defined(PAGE_REFERENCE_MPI)) && __has_include(<mpi.h>)
#include <ferry/mpi.h>
extern ferry_cluster *cluster;
extern float *band;
#endif

#if defined(PAGE_NUMERICS) || defined(PAGE_REFERENCE_FFT)
#include <ferry/fft.h>
extern float *spectrum, *signal, *image;
#endif

#ifdef PAGE_GRAPHS
extern ferry_kernel *laplacian;
extern ferry_graph *graph;
extern size_t side;
extern float *p, *q, *pq;
extern uint32_t *go;
#endif

#if defined(PAGE_ALGORITHMS) || defined(PAGE_REFERENCE_KEYS)
extern float *totals, *mass;
extern uint32_t *cell, *cells, *rank, *lengths, *starts, *ids, *cell_of_particle;
extern uint64_t how_many;
#endif

#ifdef PAGE_NUMERICS
extern size_t nonzeros;
extern int32_t *indptr, *indices;
extern float *data;
#endif

#ifdef PAGE_REFERENCE_SPARSE
extern size_t nonzeros;
extern int32_t *o, *c;
extern float *v;
#endif

#if defined(PAGE_MEMORY) || defined(PAGE_REFERENCE_IMAGE)
extern ferry_image *photo, *small;
extern ferry_kernel *shrink;
extern uint8_t *pixels, *tile;
#endif

#if defined(PAGE_NUMERICS) || defined(PAGE_REFERENCE_MATRICES)
extern float *a, *b, *c, *t, *w;
extern uint8_t *turned, *pixels;
#endif

#if defined(PAGE_NUMERICS) || defined(PAGE_REFERENCE_RANDOM_ARRAYS)
extern float *noise, *weights;
extern uint8_t *dice;
extern unsigned layer;
#endif

#if defined(PAGE_ALGORITHMS) || defined(PAGE_REFERENCE_SORT) || defined(PAGE_REFERENCE_HISTOGRAM)
extern float *samples, *scores;
extern uint32_t *ids, *counts;
extern uint8_t *pixels;
#endif

#if defined(PAGE_SCALING) || defined(PAGE_REFERENCE_TEAM)
extern ferry_team *team;
extern ferry_program *programs[FERRY_MAX_MEMBERS];
extern float *plate;
ferry_status diffuse_rows(const ferry_chunk *chunk, void *user);
ferry_status launch_f(const ferry_chunk *chunk, void *user);
#endif

#ifdef PAGE_TUTORIAL
void read_the_next_file(void);
#endif

#ifdef PAGE_REFERENCE_MANAGED
extern float *table, *points;
#endif

#ifdef PAGE_REFERENCE_PROGRAM
extern const ferry_header weights;
#endif

#ifdef PAGE_REFERENCE_TUNE
extern size_t w, h;
#endif

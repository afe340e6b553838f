/* A seeded random program over several streams, threads and two devices, and what it must leave in memory. */
#ifndef FERRY_TESTS_PROPERTY_GRAPH_H
#define FERRY_TESTS_PROPERTY_GRAPH_H

#include <ferry.h>

enum {
    DEVICES = 2,
    STREAMS = 5, /* stream s is on device s % DEVICES */
    THREADS = 3,
    STEPS = 200,
    ARRAYS = 15
};

typedef struct {
    ferry_memory_kind kind;
    unsigned device;
    size_t bytes;
} array_plan;

extern const array_plan array_plans[ARRAYS];

typedef enum {
    STEP_COPY,
    STEP_STRIDED_COPY,
    STEP_FILL,
    STEP_LAUNCH,
    STEP_HOST_FUNCTION,
    STEP_REALLOCATE, /* frees `to`, allocates it again and fills it */
    STEP_KINDS
} step_kind;

typedef struct {
    unsigned array;
    size_t offset;
    size_t row_pitch;
    size_t slice_pitch;
    size_t span; /* 0 for an end that the step does not have */
} step_end;

typedef struct {
    step_kind kind;
    unsigned stream;
    unsigned thread;
    step_end to;
    step_end from;
    size_t row_bytes;
    size_t rows;
    size_t slices;
    size_t value_bytes; /* of a fill */
    uint32_t salt;
    bool waits_on_host; /* for the steps that it follows, in place of ferry_after */
    bool is_followed;   /* by a step of another stream, so it needs an event */
} step;

typedef struct {
    step steps[STEPS];
} graph;

void graph_generate(graph *made, uint64_t seed);

/* Whether `later` must run after `earlier`. */
bool step_conflicts(const step *earlier, const step *later);
/* Whether one of them frees what the other uses, so that they must be queued in order, though not run in order. */
bool step_shares_lifetime(const step *earlier, const step *later);

/* The fill's value, of `value_bytes`. */
void step_value(const step *fill, unsigned char *value);
/* What the host function does to its range. */
void step_scramble(const step *call, unsigned char *to);
/* The model: does the step at once, to plain arrays. */
void step_apply(const step *done, unsigned char *const *arrays);

#endif

/* A seeded random program over several streams, threads and two devices. */
#ifndef FERRY_TESTS_PROPERTY_GRAPH_H
#define FERRY_TESTS_PROPERTY_GRAPH_H

#include <ferry.h>

enum {
    DEVICES = 2,
    STREAMS = 5, /* stream s is on device s % DEVICES */
    THREADS = 3,
    STEPS = 200,
    ARRAYS = 21,
    BRIEF_BYTES = 2048
};

typedef struct {
    ferry_memory_kind kind;
    unsigned device;
    size_t bytes;
    size_t skew;        /* of ordinary memory and mirrors: how far it starts after a page boundary */
    size_t block_bytes; /* of memory that moves */
    bool is_on_stack;
} array_plan;

extern const array_plan array_plans[ARRAYS];

typedef enum {
    STEP_COPY,
    STEP_STRIDED_COPY,
    STEP_FILL,
    STEP_MIX,           /* a kernel that updates `to` */
    STEP_ASSIGN,        /* a kernel that only writes it */
    STEP_SCRIBBLE,      /* as STEP_MIX, by a kernel that also writes its ferry_in range of host memory */
    STEP_THROUGH_TABLE, /* as STEP_MIX, by a kernel that finds both pointers in memory, if addresses are real */
    STEP_MAP,           /* as STEP_MIX, by the library */
    STEP_PREFIX_SUM,
    STEP_SUM,
    STEP_PREFETCH, /* of `from` */
    STEP_HOST_FUNCTION,
    STEP_HOST_ACCESS, /* the same work by the thread itself, after it has waited */
    STEP_REALLOCATE,  /* frees `to`, allocates it again and fills it */
    STEP_KINDS
} step_kind;

typedef struct {
    unsigned array;
    size_t offset;
    size_t row_pitch;
    size_t slice_pitch;
    size_t span;  /* 0 for an end that the step does not have */
    bool is_bare; /* a kernel gets the pointer alone, with no range */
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
    bool has_brief_input; /* in place of `from`: values on the stack, which are gone when the call returns */
    bool waits_on_host;   /* for the steps that it follows, in place of ferry_after */
    bool is_followed;     /* by a step of another stream, so it needs an event */
} step;

typedef struct {
    step steps[STEPS];
} graph;

void graph_generate(graph *made, uint64_t seed);

/* Whether the queueing thread does the step itself, so that it must first wait for its own stream too. */
bool step_is_immediate(const step *done);
/* Whether `later` must run after `earlier`. */
bool step_conflicts(const step *earlier, const step *later);
/* For all that Ferry knows, a host function writes any memory. So an input behind one is not taken at the call. */
bool step_could_write_input(const step *writer, const step *reader);
/* Whether they must be queued in order, though perhaps not run in order: as when one frees what the other uses. */
bool step_is_queued_in_order(const step *earlier, const step *later);

#endif

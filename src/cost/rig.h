/* The memory and kernels that a device is measured with, and the experiments that run on them. */
#ifndef FERRY_COST_RIG_H
#define FERRY_COST_RIG_H

#include <ferry.h>

typedef struct {
    char *in;
    char *out;
} array_pair;

/* Its first failure sticks, and later experiments do nothing. */
typedef struct {
    ferry_site site;
    ferry_status status;
    ferry_device *device;
    ferry_stream *stream;
    ferry_program *program;
    ferry_kernel *move, *inspect, *multiply_add_f32, *multiply_add_f64;
    size_t lanes;       /* the floats that a thread moves */
    size_t chain_lanes; /* the floats in one of a thread's chains of arithmetic */
    array_pair pageable, pinned, mapped, resident;
    double pinning_rate;
    size_t chunk_bytes; /* in the smallest pipeline so far that took several chunks; 0 before that */
} rig;

/* Each array has `bytes`. Call rig_close even if it fails. */
void rig_open(rig *bench, ferry_site site, ferry_device *device, size_t bytes);
ferry_status rig_close(rig *bench);

typedef enum {
    EXPERIMENT_IDLE,
    EXPERIMENT_PAGEABLE_UP,
    EXPERIMENT_PAGEABLE_DOWN,
    EXPERIMENT_PINNED_UP,
    EXPERIMENT_PINNED_DOWN,
    EXPERIMENT_DEVICE_MEMORY,
    EXPERIMENT_MAPPED_READ,
    EXPERIMENT_MAPPED_WRITE,
    EXPERIMENT_MAPPED_BOTH,
    EXPERIMENT_PIPELINE,
    EXPERIMENT_F32,
    EXPERIMENT_F64
} experiment_kind;

typedef struct {
    experiment_kind kind;
    size_t size;    /* bytes in all, or threads for arithmetic */
    size_t repeats; /* before the one wait: launches, or rounds of arithmetic */
} experiment;

/* The median time of a few runs, after one to warm up. */
double rig_time(rig *bench, experiment what);

/* What one thread does in one round of an experiment on arithmetic. */
double rig_operations(const rig *bench, experiment_kind kind);

#endif

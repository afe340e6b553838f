/* The devices, streams and arrays that a graph runs on, and each step as calls of the public API. */
#ifndef FERRY_TESTS_PROPERTY_MACHINE_H
#define FERRY_TESTS_PROPERTY_MACHINE_H

#include "property/graph.h"

typedef struct {
    uint64_t seed;
    ferry_device *devices[DEVICES];
    ferry_program *programs[DEVICES];
    ferry_stream *streams[STREAMS];
    unsigned char *arrays[ARRAYS];
    void *from_malloc[ARRAYS];
} machine;

/* The seed chooses how the devices are opened. `stack` holds the array that lives there. */
ferry_status machine_open(machine *target, uint64_t seed, void *stack);
ferry_status machine_close(machine *target);

/* A whole array, with a wait. */
ferry_status machine_write(const machine *target, unsigned array, const unsigned char *bytes);
ferry_status machine_read(const machine *target, unsigned array, unsigned char *bytes);

/* The steps that it conflicts with are already ahead of it. */
ferry_status machine_queue(machine *target, const step *next);

#endif

/* A gate blocks a stream until it is opened, so that a test can check what must not have happened yet without measuring
 * time. */
#ifndef FERRY_TESTS_GATE_H
#define FERRY_TESTS_GATE_H

#include <ferry.h>

#include <stdatomic.h>

/* Zero is closed. It must outlive the next wait on its stream. */
typedef struct {
    atomic_bool reached;
    atomic_bool open;
} gate;

/* Queues the gate, and returns once the stream has reached it. */
void gate_hold(gate *barrier, ferry_stream *held);
void gate_open(gate *barrier);

#endif

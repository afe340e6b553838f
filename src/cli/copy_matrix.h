/* Measures copies between each pair of endpoints, which are ordinary memory, pinned memory and each device. */
#ifndef FERRY_CLI_COPY_MATRIX_H
#define FERRY_CLI_COPY_MATRIX_H

#include "failure.h"

/* Device i is end FIRST_DEVICE_END + i. */
enum {
    HOST_END,
    PINNED_END,
    FIRST_DEVICE_END
};

typedef struct measurement {
    ferry_route route; /* of the large copy; FERRY_ROUTE_NONE for a pair without a device */
    size_t bytes;
    double rate; /* GB/s */
    ferry_route latency_route;
    double latency; /* seconds to copy four bytes and wait for them */
} measurement;

typedef struct copy_matrix {
    size_t ends;
    measurement *pairs; /* [from * ends + to], for free() even after a failure */
} copy_matrix;

ferry_status copy_matrix_measure(size_t device_count, bool shared_context, copy_matrix *result);

#endif

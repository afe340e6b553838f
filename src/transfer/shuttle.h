/* Copies between two devices of one context, through buffers that the driver moves from one to the other.
 *
 * The user's own buffers cannot be given to the other device's queue: the driver would move a whole allocation for any
 * part of it, away from kernels that are using the rest. */
#ifndef FERRY_TRANSFER_SHUTTLE_H
#define FERRY_TRANSFER_SHUTTLE_H

#include "base/numbers.h"
#include "os/thread.h"
#include "transfer/ring.h"

#define SHUTTLE_BUFFERS 2
#define SHUTTLE_BYTES (8 * MIB)

/* For the copies that leave one device. The buffers are made on first use. */
typedef struct {
    os_mutex lock;
    cl_mem buffers[SHUTTLE_BUFFERS];
} shuttle;

void shuttle_init(shuttle *lane);
void shuttle_destroy(shuttle *lane);

/* Returns when the copy has finished. */
ferry_status shuttle_copy(shuttle *lane, ring_end to, ring_end from, extent shape);

#endif

/* Copies between the buffers of two devices. */
#ifndef FERRY_TRANSFER_PEER_H
#define FERRY_TRANSFER_PEER_H

#include "transfer/ring.h"

#include <ferry/route.h>

/* Does not look at the queues. */
ferry_route peer_route(ring_end to, ring_end from, extent shape);

/* Takes that route, under the rules of ring_copy. */
ferry_status peer_copy(ring_end to, ring_end from, extent shape, cl_event *done);

#endif

/* Copies between two devices of one context, through buffers that the driver moves from one to the other.
 *
 * The user's own buffers cannot be given to the other device's queue: the driver would move a whole allocation for any
 * part of it, away from kernels that are using the rest. */
#ifndef FERRY_TRANSFER_PEER_MIGRATION_H
#define FERRY_TRANSFER_PEER_MIGRATION_H

#include "base/numbers.h"
#include "os/thread.h"
#include "transfer/ring.h"

#define MIGRATION_BUFFERS 2
#define MIGRATION_BYTES (8 * MIB)

/* For the copies that leave one device. The buffers are made on first use. */
typedef struct {
    os_mutex lock;
    cl_mem buffers[MIGRATION_BUFFERS];
} migration_buffers;

void migration_buffers_init(migration_buffers *via);
void migration_buffers_destroy(migration_buffers *via);

/* Returns when the copy has finished. */
ferry_status peer_copy_by_migration(migration_buffers *via, ring_end to, ring_end from, extent shape);

#endif

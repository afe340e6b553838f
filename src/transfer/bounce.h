/* Small copies between ordinary host memory and the stream's device, through a pinned slot and with no worker.
 *
 * They do not go to the driver as they are, because a driver may take a small write's bytes at the call, out of stream
 * order, and may block the caller once a few are queued. */
#ifndef FERRY_TRANSFER_BOUNCE_H
#define FERRY_TRANSFER_BOUNCE_H

#include "driver/layout.h"
#include "stream/command.h"

/* Returns FERRY_PENDING, having done nothing, if the copy is too large, no slot is free, or the source is still to be
 * written and this is not the worker. */
ferry_status bounce_copy(command_turn *turn, view to, view from, extent shape, bool source_is_snapshot);

#endif

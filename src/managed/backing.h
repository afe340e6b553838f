/* Populates and discards the host pages behind managed memory. The system handles shared memory one small page at a
 * time, which on one thread would take longer than all the migrations, so several threads share the work. */
#ifndef FERRY_MANAGED_BACKING_H
#define FERRY_MANAGED_BACKING_H

#include "managed/region.h"

/* For a new region. A region over a sixteenth of the host's memory is skipped, since the program may use it
 * sparsely. */
void backing_populate(const region *made);

/* For a region that is about to be unmapped. */
void backing_discard(const region *unused);

#endif

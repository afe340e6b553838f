/* The host pages behind managed memory. Shared pages come and go one small page at a time, which would take the
 * program's thread longer than all the moves, so several threads share that work. */
#ifndef FERRY_MANAGED_BACKING_H
#define FERRY_MANAGED_BACKING_H

#include "managed/region.h"

/* For a new region. Does nothing for one that would take much of the host's memory, which may stay sparse. */
void backing_populate(const region *made);

/* For a region that is about to be unmapped. */
void backing_discard(const region *unused);

#endif

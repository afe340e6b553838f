/* Chooses a rank's device. The ranks of a node take the matching devices in rotation, and ranks that share a CPU each
 * get a part of its cores. */
#ifndef FERRY_MPI_PLACEMENT_H
#define FERRY_MPI_PLACEMENT_H

#include <ferry.h>

/* Opens the device of the rank at `place` among `ranks_on_node`. `given` may be NULL. Fails as ferry_open does. */
ferry_device *placement_open(ferry_site site, const ferry_open_options *given, unsigned place, unsigned ranks_on_node);

#endif

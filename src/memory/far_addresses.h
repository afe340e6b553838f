/* Device pointers with margins. The process has addresses for few wide margins, but the host never follows a device
 * pointer, so these lie beyond all that it can map. An access through one still faults. */
#ifndef FERRY_MEMORY_FAR_ADDRESSES_H
#define FERRY_MEMORY_FAR_ADDRESSES_H

#include "memory/allocation.h"

/* As device_address_take. device_address_return and device_address_find take these too, and call the other two. */
allocation *far_address_take(size_t bytes, size_t margin);
void far_address_return(allocation *record);
allocation *far_address_find(const void *pointer);

#endif

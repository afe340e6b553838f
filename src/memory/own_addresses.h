/* Finds the allocation for a pointer whose address the driver or the user chose: pinned, mapped and mirrored memory,
 * and device memory with real addresses. */
#ifndef FERRY_MEMORY_OWN_ADDRESSES_H
#define FERRY_MEMORY_OWN_ADDRESSES_H

#include "memory/allocation.h"

/* Makes `record` answer for `span` bytes from its base. Fails if another answers for any of them. */
ferry_status own_address_add(allocation *record, size_t span);
void own_address_remove(const allocation *record);

/* The first record that answers for any of these bytes, in any phase; NULL if all are ordinary memory. */
allocation *own_address_find(const void *pointer, size_t bytes);

#endif

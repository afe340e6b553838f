/* Device pointers: address ranges that fault when the host touches them, found in constant time with no lock. */
#ifndef FERRY_MEMORY_DEVICE_ADDRESSES_H
#define FERRY_MEMORY_DEVICE_ADDRESSES_H

#include "memory/allocation.h"

/* A record with its `base` set, for a range that no other shares, even one past the end. NULL, with the error set, if
 * the system has no addresses left. */
allocation *device_address_take(size_t bytes);
/* The addresses rest for a while before they are given out again, so that a use after free is caught. */
void device_address_return(allocation *record);

/* The record for the addresses round `pointer`, in any phase; NULL if they are not device addresses.
 * Safe in a signal handler. */
allocation *device_address_find(const void *pointer);

#endif

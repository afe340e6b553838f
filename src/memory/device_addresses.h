/* Device pointers. Each is a range of host addresses that is reserved without access, so that it faults if the host
 * uses it and never equals a host pointer. The allocation behind a pointer is found in constant time, with no lock. */
#ifndef FERRY_MEMORY_DEVICE_ADDRESSES_H
#define FERRY_MEMORY_DEVICE_ADDRESSES_H

#include "memory/allocation.h"

/* A record with its `base` and `margin` set, for a range that no other shares, even one past the end or in the margins.
 * NULL, with the error set, if the system has no addresses left. */
allocation *device_address_take(size_t bytes, size_t margin);
/* The addresses stay in quarantine for a while before they are given out again, so that a use after free is caught.
 * Under a limit on address space, the quarantine takes at most a sixteenth of it. */
void device_address_return(allocation *record);
/* Gives quarantined addresses back to the system, but for the 128 MiB that were freed last. */
void device_addresses_trim(void);

/* The record for the addresses round `pointer`, in any phase; NULL if they are not device addresses.
 * Safe in a signal handler. */
allocation *device_address_find(const void *pointer);

#endif

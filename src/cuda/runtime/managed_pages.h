/* Which pages of the process are managed memory that Ferry may protect. A system call fails on a protected page where
 * an instruction would fault, so the C library's wrappers ask here first (io.c). */
#ifndef FERRY_CUDA_RUNTIME_MANAGED_PAGES_H
#define FERRY_CUDA_RUNTIME_MANAGED_PAGES_H

#include <ferry/managed.h>

/* False if the host is out of memory. */
bool managed_pages_add(const void *start, size_t bytes, int ordinal);
void managed_pages_remove(const void *start, size_t bytes);
void managed_pages_remove_device(int ordinal);

/* These two take no lock and leave errno alone, so they are safe in a signal handler and on any thread. */
bool managed_pages_were_added(void);
/* Accesses each page of a buffer in managed memory, as the program itself might. Any other buffer is not accessed. */
void managed_pages_fault_in(const void *buffer, size_t bytes, ferry_host_use use);

#endif

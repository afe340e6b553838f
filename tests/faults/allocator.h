/* Stands between Ferry and the host's memory and threads, through the linker's --wrap: the drivers' own are left alone.
 */
#ifndef FERRY_TESTS_FAULTS_ALLOCATOR_H
#define FERRY_TESTS_FAULTS_ALLOCATOR_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Restarts the count of requests for memory, a mapping or a thread, and fails the one with this number, from 1. */
void allocator_fail(uint64_t request, bool keep_failing);
/* The function that was first made to fail since then, or NULL. */
const char *allocator_failed_call(void);
/* The blocks, mappings and threads that are held now. */
size_t allocator_held(void);

#endif

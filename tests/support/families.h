/* For tests of the kernel library, which has a family of kernels for each shape of device. */
#ifndef FERRY_TESTS_FAMILIES_H
#define FERRY_TESTS_FAMILIES_H

#include "support/testing.h"

/* Runs the statement that follows under each family that `device` can run, or only the one that FERRY_FAMILY names:
 *     FOR_EACH_FAMILY (family) { ... } */
#define FOR_EACH_FAMILY(family)                                                               \
    for (ferry_family family = next_family(FERRY_FAMILY_AUTO); (family) != FERRY_FAMILY_AUTO; \
         (family) = next_family(family))

/* Switches `device` to the family after `previous`; after the last, back to its own, and returns FERRY_FAMILY_AUTO. */
ferry_family next_family(ferry_family previous);

/* FERRY_TEST_ALL=1: every type under every family, and arrays past 2^32 elements. */
bool testing_all(void);

/* A copy of host data in the memory of `device`, for ferry_free. */
void *on_device(const void *data, size_t bytes);
/* Waits for `stream`, and returns a copy of any memory, for free(). */
void *on_host(const void *data, size_t bytes);

#endif

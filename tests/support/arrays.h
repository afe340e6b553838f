/* Arrays of any number type, and the lengths at which tiled kernels change their path. */
#ifndef FERRY_TESTS_ARRAYS_H
#define FERRY_TESTS_ARRAYS_H

#include "support/families.h"
#include "support/samples.h"

/* Every type that the device has with FERRY_TEST_ALL=1, and otherwise only `usual`. */
#define FOR_EACH_TYPE(type, usual) \
    for (ferry_type type = testing_all() ? FERRY_I8 : (usual); (type) != FERRY_UNTYPED; (type) = next_type(type))
ferry_type next_type(ferry_type previous);

/* 0, then each power of two and three times each, with their neighbours, up to `most` + 1. */
#define FOR_EACH_LENGTH(length, most) for (size_t length = 0; (length) <= (most) + 1; (length) = next_length(length))
size_t next_length(size_t previous);

/* array[to] = array[a] + from[b], in the type's own arithmetic. */
void sample_add(void *array, ferry_type type, size_t to, size_t a, const void *from, size_t b);

/* For free(). Integers take their whole range. Floats are whole, from -2 to 2, so that sums are exact in any order. */
void *random_samples(ferry_type type, size_t count, uint64_t seed);

static inline void *element_at(const void *array, ferry_type type, size_t i)
{
    return (char *)array + i * ferry_type_size(type);
}

/* Waits, then compares an array in any memory with one on the host, bit for bit. */
void check_elements(ferry_site site, const void *actual, const void *expected, ferry_type type, size_t count);
#define assert_elements(...) check_elements(FERRY_HERE, __VA_ARGS__)

/* Device memory for 2^32 bytes and more, or NULL without FERRY_TEST_ALL=1 or the room for it. */
void *huge_allocation(size_t bytes);

#endif

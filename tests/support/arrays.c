#include "support/arrays.h"

#include <stdlib.h>
#include <string.h>

ferry_type next_type(ferry_type previous)
{
    const ferry_type last = ferry_device_describe(device)->has_f64 ? FERRY_F64 : FERRY_F32;
    return testing_all() && previous < last ? previous + 1 : FERRY_UNTYPED;
}

size_t next_length(size_t previous)
{
    for (size_t power = 1;; power *= 2) {
        const size_t edges[] = {2 * power, 3 * power};
        for (size_t i = 0; i < 2; i++) {
            if (edges[i] + 1 > previous)
                return edges[i] - 1 > previous ? edges[i] - 1 : previous + 1;
        }
    }
}

static uint64_t wrapped(long double value)
{
    return value < 0 ? (uint64_t)(int64_t)value : (uint64_t)value;
}

static void set_integer(void *array, ferry_type type, size_t i, uint64_t bits)
{
#define SET(name, T)               \
    case name:                     \
        ((T *)array)[i] = (T)bits; \
        break;
    switch (type) {
        SAMPLE_TYPES(SET)
    default:
        fail();
    }
}

void sample_add(void *array, ferry_type type, size_t to, size_t a, const void *from, size_t b)
{
    if (type >= FERRY_F32)
        sample_set(type, array, to, sample_at(type, array, a) + sample_at(type, from, b));
    else
        set_integer(array, type, to, wrapped(sample_at(type, array, a)) + wrapped(sample_at(type, from, b)));
}

void *random_samples(ferry_type type, size_t count, uint64_t seed)
{
    void *samples = random_bytes(count * ferry_type_size(type), seed);
    for (size_t i = 0; type >= FERRY_F32 && i < count; i++)
        sample_set(type, samples, i, (int)(next_random(&seed) % 5) - 2);
    return samples;
}

void check_elements(ferry_site site, const void *actual, const void *expected, ferry_type type, size_t count)
{
    const size_t bytes = ferry_type_size(type);
    check_ok(site, ferry_wait(stream));
    void *found = on_host(actual, count * bytes);
    if (memcmp(found, expected, count * bytes) != 0) {
        size_t i = 0;
        while (memcmp(element_at(found, type, i), element_at(expected, type, i), bytes) == 0)
            i++;
        print_error("%s kernels, %zu elements of %s: element %zu is %.20Lg instead of %.20Lg\n",
                    ferry_family_name(ferry_get_family(device)), count, ferry_type_name(type), i,
                    sample_at(type, found, i), sample_at(type, expected, i));
        _fail(site.file, site.line);
    }
    free(found);
}

void *huge_allocation(size_t bytes)
{
    return testing_all() ? ferry_alloc(device, FERRY_MEM_DEVICE, bytes) : NULL;
}

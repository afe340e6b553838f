#include "support/families.h"

#include <stdlib.h>
#include <string.h>

ferry_family next_family(ferry_family previous)
{
    const char *only = getenv("FERRY_FAMILY");
    if (only && *only && strcmp(only, "auto") != 0)
        return previous == FERRY_FAMILY_AUTO ? ferry_get_family(device) : FERRY_FAMILY_AUTO;
    for (ferry_family family = previous + 1; family <= FERRY_FAMILY_FAST; family++) {
        const ferry_status status = ferry_set_family(device, family);
        if (status != FERRY_ERR_UNSUPPORTED) {
            assert_ok(status);
            return family;
        }
    }
    assert_ok(ferry_set_family(device, FERRY_FAMILY_AUTO));
    return FERRY_FAMILY_AUTO;
}

bool testing_all(void)
{
    const char *all = getenv("FERRY_TEST_ALL");
    return all && strcmp(all, "1") == 0;
}

void *on_device(const void *data, size_t bytes)
{
    void *copy = ferry_alloc(device, FERRY_MEM_DEVICE, bytes);
    assert_made(copy);
    assert_ok(ferry_copy_wait(stream, copy, data, bytes));
    return copy;
}

void *on_host(const void *data, size_t bytes)
{
    void *copy = malloc(bytes + 1);
    assert_non_null(copy);
    assert_ok(ferry_copy_wait(stream, copy, data, bytes));
    return copy;
}

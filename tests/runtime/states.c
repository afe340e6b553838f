#include "support/testing.h"

#include <stdlib.h>

static int created;
static int destroyed_while_usable;

static void *create_buffer(ferry_device *owner)
{
    created++;
    return ferry_alloc(owner, FERRY_MEM_DEVICE, 16);
}

static void destroy_buffer(void *buffer)
{
    destroyed_while_usable += ferry_free(buffer) == FERRY_OK;
}

TEST(state_is_made_once_for_each_device_and_destroyed_at_close)
{
    static const ferry_state_type type = {create_buffer, destroy_buffer};
    ferry_device *first = ferry_open(NULL);
    ferry_device *second = ferry_open(NULL);
    void *buffer = ferry_device_state(first, &type);
    assert_made(buffer);
    assert_ptr_equal(ferry_device_state(first, &type), buffer);
    assert_ptr_not_equal(ferry_device_state(second, &type), buffer);
    assert_int_equal(created, 2);
    assert_ok(ferry_close(first));
    assert_int_equal(destroyed_while_usable, 1);
    assert_ok(ferry_close(second));
}

static void *fail_to_create(ferry_device *owner)
{
    return ferry_alloc(owner, FERRY_MEM_DEVICE, SIZE_MAX);
}

TEST(a_failed_creation_is_reported)
{
    static const ferry_state_type type = {fail_to_create, free};
    ferry_device *own = ferry_open(NULL);
    assert_not_made(ferry_device_state(own, &type), FERRY_ERR_OUT_OF_MEMORY, "cannot allocate");
    assert_ok(ferry_close(own));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(state_is_made_once_for_each_device_and_destroyed_at_close),
        cmocka_unit_test(a_failed_creation_is_reported),
    };
    return RUN_TESTS(tests);
}

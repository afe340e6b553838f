/* What all the algorithms share: families, tuning, and the cache of variants. */
#include "support/arrays.h"
#include "support/gate.h"

#include <pthread.h>
#include <stdlib.h>

static const float three[] = {1, 2, 3};

/* Opens a device under a variable, and gives the status of a sum on it. */
static ferry_status sum_with_variable(const char *name, const char *value)
{
    setenv(name, value, 1);
    ferry_device *other = ferry_open(NULL);
    float sum;
    const ferry_status status = ferry_sum(ferry_default_stream(other), FERRY_F32, &sum, three, 3);
    unsetenv(name);
    assert_int_equal(ferry_close(other), status);
    return status;
}

TEST(the_family_comes_from_the_call_the_environment_or_the_device)
{
    setenv("FERRY_FAMILY", "portable", 1);
    ferry_device *other = ferry_open(NULL);
    assert_int_equal(ferry_get_family(other), FERRY_FAMILY_PORTABLE);
    assert_ok(ferry_set_family(other, FERRY_FAMILY_FAST));
    assert_int_equal(ferry_get_family(other), FERRY_FAMILY_FAST);
    assert_ok(ferry_set_family(other, FERRY_FAMILY_AUTO));
    const ferry_device_info *info = ferry_device_describe(other);
    assert_int_equal(ferry_get_family(other) == FERRY_FAMILY_CPU, info->kind == FERRY_CPU && !info->emulates_gpu);
    assert_error(ferry_set_family(other, (ferry_family)7), FERRY_ERR_INVALID, "not a ferry_family");
    assert_ok(ferry_close(other));
    assert_error(sum_with_variable("FERRY_FAMILY", "quick"), FERRY_ERR_INVALID, "FERRY_FAMILY is 'quick'");
}

TEST(tuning_that_cannot_apply_is_refused)
{
    static const char *const unreadable[] = {"threads=1",
                                             "map.threads",
                                             "map.threads=",
                                             "map.threads=-1",
                                             "map.threads=1 x",
                                             ",",
                                             "map.threads=99999999999999999999999"};
    for (size_t i = 0; i < sizeof unreadable / sizeof *unreadable; i++)
        assert_error(ferry_set_tuning(device, unreadable[i]), FERRY_ERR_INVALID, unreadable[i]);
    assert_error(sum_with_variable("FERRY_TUNING", "reduce"), FERRY_ERR_INVALID, "FERRY_TUNING is 'reduce'");
    assert_error(sum_with_variable("FERRY_TUNING", "reduce.thread=64"), FERRY_ERR_INVALID, "reduce.threads");
    assert_error(sum_with_variable("FERRY_TUNING", "reduce.threads=0"), FERRY_ERR_INVALID, "from 1 to 1024");
}

TEST(memory_that_is_freed_or_another_devices_is_refused)
{
    ferry_device *other = ferry_open(NULL);
    const float *foreign = ferry_alloc(other, FERRY_MEM_DEVICE, 12);
    float *freed = ferry_alloc(device, FERRY_MEM_DEVICE, 12);
    assert_ok(ferry_free(freed));
    float sum;
    assert_refused(stream, ferry_sum(stream, FERRY_F32, &sum, foreign, 3), FERRY_ERR_INVALID, "another device");
    assert_refused(stream, ferry_sum(stream, FERRY_F32, &sum, freed, 3), FERRY_ERR_INVALID, "'in'", "freed");
    assert_ok(ferry_close(other));
    assert_int_not_equal(ferry_sum(NULL, FERRY_F32, &sum, three, 3), FERRY_OK);
}

static void *sum_on_own_stream(void *result)
{
    ferry_stream *own = ferry_stream_create(device);
    for (int round = 0; round < 50; round++)
        (void)ferry_sum(own, FERRY_F32, result, three, 3);
    return ferry_wait(own) == FERRY_OK ? result : NULL;
}

TEST(threads_may_race_to_the_first_use)
{
    pthread_t threads[3];
    float sums[3] = {0};
    for (size_t i = 0; i < 3; i++)
        assert_int_equal(pthread_create(&threads[i], NULL, sum_on_own_stream, &sums[i]), 0);
    for (size_t i = 0; i < 3; i++) {
        void *result;
        assert_int_equal(pthread_join(threads[i], &result), 0);
        assert_non_null(result);
    }
    assert_elements(sums, (const float[]){6, 6, 6}, FERRY_F32, 3);
}

TEST(a_call_neither_waits_nor_reads_host_memory_early)
{
    gate held = {0};
    static float data[3];
    float sum = 0;
    gate_hold(&held, stream);
    const ferry_status status = ferry_sum(stream, FERRY_F32, &sum, data, 3);
    data[1] = 5;
    gate_open(&held);
    assert_ok(status);
    assert_elements(&sum, &(float){5}, FERRY_F32, 1);
}

/* A sort takes many launches, and malloc's memory is not aligned for a CPU's widest vectors. */
TEST(a_host_array_is_copied_once_at_most_wherever_it_starts)
{
    enum {
        COUNT = 200000
    };
    ferry_device *own = ferry_open_with(.profile = FERRY_PROFILE_QUIET);
    ferry_stream *queue = ferry_default_stream(own);
    const size_t expected = ferry_device_describe(own)->uses_host_memory_in_place ? 0 : COUNT * sizeof(uint32_t);
    uint32_t *room = malloc((COUNT + 4) * sizeof *room);
    for (size_t skipped = 1; skipped <= 4; skipped += 3) {
        uint32_t *keys = room + skipped;
        for (uint32_t i = 0; i < COUNT; i++)
            keys[i] = COUNT - 1 - i;
        assert_ok(ferry_profile_reset(own));
        ferry_sort(queue, FERRY_U32, keys, COUNT);
        assert_ok(ferry_wait(queue));
        for (uint32_t i = 0; i < COUNT; i++)
            assert_int_equal(keys[i], i);
        ferry_profile *moved = ferry_profile_take(own);
        assert_int_equal(moved->upload_bytes, expected);
        assert_int_equal(moved->download_bytes, expected);
        ferry_profile_release(moved);
    }
    assert_ok(ferry_close(own));
    free(room);
}

TEST(a_failed_stream_leaves_the_result_alone)
{
    float sum = -1;
    ferry_fail(stream, FERRY_ERR_USER, "earlier");
    assert_refused(stream, ferry_sum(stream, FERRY_F32, &sum, three, 3), FERRY_ERR_USER, "earlier");
    assert_true(sum == -1);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_family_comes_from_the_call_the_environment_or_the_device),
        cmocka_unit_test(tuning_that_cannot_apply_is_refused),
        cmocka_unit_test(memory_that_is_freed_or_another_devices_is_refused),
        cmocka_unit_test(threads_may_race_to_the_first_use),
        cmocka_unit_test(a_call_neither_waits_nor_reads_host_memory_early),
        cmocka_unit_test(a_host_array_is_copied_once_at_most_wherever_it_starts),
        cmocka_unit_test(a_failed_stream_leaves_the_result_alone),
    };
    return RUN_DEVICE_TESTS(tests);
}

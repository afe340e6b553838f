#include "transfer/host_copy.h"
#include "base/numbers.h"
#include "support/testing.h"
#include "transfer/staging.h"

#include <stdlib.h>
#include <string.h>

enum {
    LINE = 64,
    GUARD = 'G'
};

static void check_copy(const char *from, size_t bytes, size_t offset, cache_policy policy)
{
    const size_t room = offset + bytes + LINE;
    char *to = malloc(room);
    char *expected = malloc(room);
    memset(to, GUARD, room);
    memset(expected, GUARD, room);
    memcpy(expected + offset, from, bytes);
    host_copy(to + offset, from, bytes, policy);
    host_copy_publish(policy);
    assert_memory_equal(to, expected, room);
    free(to);
    free(expected);
}

TEST(every_policy_copies_its_bytes_and_no_others_at_any_alignment)
{
    static const size_t lengths[] = {1, 63, 64, 65, 128, 2047, 2048, 2113, 9001};
    for (size_t i = 0; i < COUNT_OF(lengths); i++) {
        char *from = random_bytes(lengths[i], i);
        for (cache_policy policy = WRITE_THROUGH_CACHE; policy <= DEMOTE_BOTH; policy++) {
            for (size_t offset = 0; offset < LINE; offset++)
                check_copy(from, lengths[i], offset, policy);
        }
        free(from);
    }
}

TEST(only_a_large_crew_demotes_and_only_what_it_shares)
{
    copy_threads threads = {0};
    copy_threads_init(&threads, 11, -1);
    assert_false(threads.demotes);
    assert_int_equal(copy_policy_for_staging(&threads, STAGED_TARGET, extent_of_row(MIB)), WRITE_PAST_CACHE);
    copy_threads_destroy(&threads);

    threads = (copy_threads){0};
    copy_threads_init(&threads, 12, -1);
    assert_int_equal(threads.demotes, host_copy_can_demote());
    threads.demotes = true;
    assert_int_equal(copy_policy_for_staging(&threads, STAGED_TARGET, extent_of_row(MIB)), DEMOTE_TARGET);
    assert_int_equal(copy_policy_for_staging(&threads, STAGED_SOURCE, extent_of_row(MIB)), DEMOTE_SOURCE);
    assert_int_equal(copy_policy_for_staging(&threads, STAGED_BOTH, extent_of_row(MIB)), DEMOTE_BOTH);
    assert_int_equal(copy_policy_for_staging(&threads, STAGED_TARGET, extent_of_row(64 * KIB)), WRITE_THROUGH_CACHE);
    assert_int_equal(copy_policy_for_staging(&threads, STAGED_SOURCE, extent_of_row(64 * KIB)), WRITE_THROUGH_CACHE);
    copy_threads_destroy(&threads);
}

/* Demoting also changes the size of a ring's pieces, so both ways run on any processor. */
TEST(a_round_trip_is_whole_whether_or_not_the_crew_demotes)
{
    static const size_t lengths[] = {512 * KIB + 1, MIB + 1, 3 * MIB, 21 * MIB + 7};
    ferry_device *own = ferry_open_with(.discrete = true, .copy_threads = 3);
    ferry_device *other = ferry_open_with(.discrete = true, .copy_threads = 3);
    ferry_stream *queue = ferry_default_stream(own);
    for (size_t i = 0; i < 2 * COUNT_OF(lengths); i++) {
        const size_t bytes = lengths[i / 2];
        own->staging->threads.demotes = other->staging->threads.demotes = i % 2 == 1;
        char *sent = random_bytes(bytes, i);
        char *back = calloc(1, bytes + 2);
        char *middle = ferry_alloc(own, FERRY_MEM_DEVICE, bytes);
        char *beyond = ferry_alloc(other, FERRY_MEM_DEVICE, bytes);
        ferry_copy(queue, middle, sent, bytes);
        ferry_copy(queue, beyond, middle, bytes);
        assert_ok(ferry_copy_wait(queue, back + 1, beyond, bytes));
        assert_true(memcmp(back + 1, sent, bytes) == 0);
        assert_true(back[0] == 0 && back[bytes + 1] == 0);
        assert_ok(ferry_free(middle));
        assert_ok(ferry_free(beyond));
        free(sent);
        free(back);
    }
    assert_ok(ferry_close(own));
    assert_ok(ferry_close(other));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_policy_copies_its_bytes_and_no_others_at_any_alignment),
        cmocka_unit_test(only_a_large_crew_demotes_and_only_what_it_shares),
        cmocka_unit_test(a_round_trip_is_whole_whether_or_not_the_crew_demotes),
    };
    return RUN_DEVICE_TESTS(tests);
}

/* What os/thread.h, os/dual_mapping.h and os/faults.h promise on every system. */
#include "os/clock.h"
#include "os/dual_mapping.h"
#include "os/faults.h"
#include "os/pages.h"
#include "os/thread.h"
#include "support/child.h"
#include "support/testing.h"

#include <signal.h>
#include <stdio.h>

enum {
    THREADS = 4,
    ROUNDS = 2000
};

static os_mutex lock = OS_MUTEX_INIT;
static os_condition changed;

static void run_on_threads(void (*function)(void *), void *argument)
{
    os_thread threads[THREADS];
    for (size_t i = 0; i < THREADS; i++)
        assert_true(os_thread_start(&threads[i], "test", function, argument));
    for (size_t i = 0; i < THREADS; i++)
        os_thread_join(&threads[i]);
}

typedef struct {
    size_t first, second;
    atomic_size_t seen_apart;
} pair;

static void write_and_read(void *argument)
{
    static os_shared_mutex shared = OS_SHARED_MUTEX_INIT;
    pair *counts = argument;
    for (size_t i = 0; i < ROUNDS; i++) {
        os_lock_for_writing(&shared);
        counts->first++;
        if (i % 100 == 0)
            os_yield();
        counts->second++;
        os_unlock_shared(&shared);
        os_lock_for_reading(&shared);
        counts->seen_apart += counts->first != counts->second;
        os_unlock_shared(&shared);
    }
}

TEST(readers_never_see_a_writer_at_work)
{
    pair counts = {0};
    run_on_threads(write_and_read, &counts);
    assert_int_equal(counts.second, THREADS * ROUNDS);
    assert_int_equal(counts.seen_apart, 0);
}

static void raise_flag(void *flag)
{
    os_lock(&lock);
    *(bool *)flag = true;
    os_wake_all(&changed);
    os_unlock(&lock);
}

/* A wait on the wrong clock would return at once, again and again, or never. */
TEST(a_wait_ends_at_its_deadline_or_when_it_is_woken)
{
    os_condition_init(&changed);
    os_lock(&lock);
    const double deadline = os_now() + 0.05;
    size_t waits = 0;
    while (os_wait_until(&changed, &lock, deadline))
        waits++;
    assert_true(os_now() >= deadline && waits < 200);

    bool flag = false;
    os_thread waker;
    assert_true(os_thread_start(&waker, "test", raise_flag, &flag));
    while (!flag)
        assert_true(os_wait_until(&changed, &lock, OS_NEVER));
    os_unlock(&lock);
    os_thread_join(&waker);
    os_condition_destroy(&changed);
}

static void count_one(void *count)
{
    ++*(atomic_int *)count;
}

static void fill_slot(void *count)
{
    static os_thread_slot slot = {.destroy = count_one};
    static atomic_int replaced;
    os_thread_slot_set(&slot, &replaced);
    os_thread_slot_set(&slot, count);
}

TEST(a_threads_last_value_is_destroyed_when_it_ends)
{
    atomic_int destroyed = 0;
    run_on_threads(fill_slot, &destroyed);
    assert_int_equal(destroyed, THREADS);
}

/* Windows must cut its reservation up for these, and join the pieces for the larger one that follows. */
TEST(dual_mappings_come_and_go_anywhere_in_a_reservation)
{
    const size_t granule = os_dual_granularity();
    char *base = os_reserve(8 * granule, 1 << 24);
    assert_true(base && (uintptr_t)base % (1 << 24) == 0);
    const size_t places[][2] = {{2, os_page_bytes()}, {4, granule}, {1, 5 * granule}, {0, 8 * granule}};
    for (size_t i = 0; i < sizeof places / sizeof *places; i++) {
        char *user = base + places[i][0] * granule;
        const size_t bytes = places[i][1];
        char *second_view = os_dual_map(user, bytes);
        assert_true(second_view && second_view != user);
        assert_int_equal(user[0] + user[bytes - 1], 0);
        user[0] = 1;
        assert_true(os_protect(user, bytes, PAGES_NO_ACCESS));
        second_view[bytes - 1] = (char)(second_view[0] + 1);
        assert_true(os_protect(user, bytes, PAGES_READABLE));
        assert_int_equal(user[bytes - 1], 2);
        os_unmap_to_reserve(user, bytes);
        os_unmap(second_view, bytes);
    }
}

static char *watched;
static char *watched_twin;

static bool is_watched(const void *address)
{
    return (uintptr_t)address - (uintptr_t)watched < 2 * os_page_bytes();
}

static bool open_first_page(const void *address, fault_kind kind)
{
    if ((const char *)address >= watched + os_page_bytes())
        return false;
    watched_twin[0] = 42;
    return os_protect(watched, os_page_bytes(), kind == FAULT_READ ? PAGES_READABLE : PAGES_WRITABLE);
}

static int access_both_pages(void)
{
    static const fault_client client = {is_watched, open_first_page};
    const size_t page = os_page_bytes();
    watched = os_reserve(2 * os_dual_granularity(), os_dual_granularity());
    watched_twin = os_dual_map(watched, 2 * page);
    if (!watched_twin || !os_faults_watch(&client) || !os_protect(watched, 2 * page, PAGES_NO_ACCESS))
        return 1;
    volatile char *pages = watched;
    pages[1] = pages[0];
    printf("copied %d\n", watched_twin[1]);
    fflush(stdout);
    return pages[page];
}

TEST(a_fault_that_is_served_goes_on_and_one_that_is_refused_crashes)
{
    const child_result child = run_in_child(access_both_pages);
    assert_contains(child.output, "copied 42");
    assert_int_equal(child.signal, SIGSEGV);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_fault_that_is_served_goes_on_and_one_that_is_refused_crashes),
        cmocka_unit_test(readers_never_see_a_writer_at_work),
        cmocka_unit_test(a_wait_ends_at_its_deadline_or_when_it_is_woken),
        cmocka_unit_test(a_threads_last_value_is_destroyed_when_it_ends),
        cmocka_unit_test(dual_mappings_come_and_go_anywhere_in_a_reservation),
    };
    return RUN_TESTS(tests);
}

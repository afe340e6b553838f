/* Each case runs in a child, since signal handlers belong to the whole process. */
#include "managed/fixture.h"
#include "os/dual_mapping.h"
#include "os/thread.h"
#include "support/child.h"

#include <errno.h>
#include <setjmp.h>
#include <signal.h>
#include <stdio.h>
#include <sys/mman.h>
#include <unistd.h>

static void assert_child_passes(int (*body)(void))
{
    const child_result child = run_in_child(body);
    if (child.exit_status != 0)
        fail_msg("status %d, signal %d: %s", child.exit_status, child.signal, child.output);
}

enum {
    TOUCHERS = 8,
    RANGES = 32
};

typedef struct {
    uint32_t *values;
    size_t lane;
} writer;

/* The threads share every page range, and write them in different orders. */
static void write_own_lane(void *argument)
{
    const writer *self = argument;
    for (size_t visit = 0; visit < RANGES; visit++) {
        uint32_t *range = self->values + (visit * (2 * self->lane + 1) % RANGES) * WORDS;
        for (size_t i = self->lane; i < WORDS; i += TOUCHERS)
            range[i] += 10;
    }
}

static int fault_on_many_threads(void)
{
    const fixture on = fixture_with_budget(0);
    uint32_t *values = managed_ranges(&on, RANGES);
    for (int round = 0; round < 5; round++) {
        os_thread threads[TOUCHERS];
        writer writers[TOUCHERS];
        add_to_ranges(&on, values, 0, RANGES);
        for (size_t i = 0; i < TOUCHERS; i++) {
            writers[i] = (writer){values, i};
            assert_true(os_thread_start(&threads[i], "test", write_own_lane, &writers[i]));
        }
        for (size_t i = 0; i < TOUCHERS; i++)
            os_thread_join(&threads[i]);
    }
    assert_counts_from(values, RANGES * WORDS, 55);
    return (int)ferry_close(on.device);
}

TEST(many_threads_fault_at_once)
{
    assert_child_passes(fault_on_many_threads);
}

static sigjmp_buf escape;
static struct sigaction before_the_programs;

static void escape_the_fault(int number)
{
    siglongjmp(escape, number);
}

static bool program_catches_a_touch_of(const volatile char *address)
{
    if (sigsetjmp(escape, 1) != 0)
        return true;
    (void)*address;
    return false;
}

static void set_handler(void (*handler)(int))
{
    sigaction(SIGSEGV, &(struct sigaction){.sa_handler = handler}, NULL);
}

static void check_both_handlers_work(const fixture *on)
{
    const char *forbidden = mmap(NULL, 4096, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    uint32_t *values = managed_ranges(on, 1);
    for (uint32_t round = 1; round <= 2; round++) {
        add_to_ranges(on, values, 0, 1);
        assert_true(program_catches_a_touch_of(forbidden));
        assert_true(program_catches_a_touch_of((const char *)values + RANGE_BYTES));
        assert_false(program_catches_a_touch_of((const char *)values));
        assert_int_equal(values[0], round);
    }
}

static int keep_handlers_from_before_and_after(void)
{
    set_handler(escape_the_fault);
    const fixture on = fixture_with_budget(0);
    check_both_handlers_work(&on);
    set_handler(escape_the_fault);
    check_both_handlers_work(&on);
    return (int)ferry_close(on.device);
}

TEST(a_fault_that_is_not_ferrys_goes_to_the_programs_handler)
{
    assert_child_passes(keep_handlers_from_before_and_after);
}

static void end_the_child(int number)
{
    _exit(number);
}

static int use_one_shot_and_scoped_handlers(void)
{
    const char *forbidden = mmap(NULL, 4096, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    sigaction(SIGSEGV, &(struct sigaction){.sa_handler = escape_the_fault, .sa_flags = (int)SA_RESETHAND}, NULL);
    const fixture on = fixture_with_budget(0);
    uint32_t *values = managed_ranges(&on, 1);
    struct sigaction outer;
    sigaction(SIGSEGV, &(struct sigaction){.sa_handler = end_the_child}, &outer);
    add_to_ranges(&on, values, 0, 1);
    assert_ok(ferry_wait(on.stream));
    sigaction(SIGSEGV, &outer, NULL);
    assert_true(program_catches_a_touch_of(forbidden));
    assert_int_equal(values[0], 1);
    return (int)ferry_close(on.device);
}

TEST(a_handler_that_was_removed_or_has_had_its_shot_leaves_ferrys_working)
{
    assert_child_passes(use_one_shot_and_scoped_handlers);
}

static void pass_the_fault_back(int number, siginfo_t *info, void *context)
{
    before_the_programs.sa_sigaction(number, info, context);
}

static int access_freed_memory_under_a_chaining_handler(void)
{
    const fixture on = fixture_with_budget(0);
    uint32_t *values = managed_ranges(&on, 1);
    sigaction(SIGSEGV, &(struct sigaction){.sa_sigaction = pass_the_fault_back, .sa_flags = SA_SIGINFO},
              &before_the_programs);
    add_to_ranges(&on, values, 0, 1);
    printf("read %u\n", values[0]);
    fflush(stdout);
    ferry_free(values);
    return (int)*(volatile uint32_t *)values;
}

TEST(a_real_crash_stays_a_crash_although_two_handlers_pass_it_to_each_other)
{
    const child_result child = run_in_child(access_freed_memory_under_a_chaining_handler);
    assert_contains(child.output, "read 1");
    assert_int_equal(child.signal, SIGSEGV);
}

static ssize_t read_into(void *target)
{
    int ends[2];
    assert_int_equal(pipe(ends), 0);
    assert_int_equal(write(ends[1], &(uint32_t){70}, 4), 4);
    const ssize_t result = read(ends[0], target, 4);
    const int reason = errno;
    close(ends[0]);
    close(ends[1]);
    return result < 0 ? -reason : result;
}

static int use_a_system_call(void)
{
    const fixture on = fixture_with_budget(0);
    uint32_t *values = managed_ranges(&on, 1);
    add_to_ranges(&on, values, 0, 1);
    assert_int_equal(read_into(values), -EFAULT);
    assert_ok(ferry_bring_to_host(values, 4, FERRY_HOST_WRITES));
    assert_int_equal(read_into(values), 4);
    add_to_ranges(&on, values, 0, 1);
    assert_true(values[0] == 71 && values[1] == 3);
    return (int)ferry_close(on.device);
}

TEST(a_system_call_works_once_the_range_is_brought_to_the_host)
{
    assert_child_passes(use_a_system_call);
}

static int use_explicit_access(void)
{
    const fixture on = fixture_on(ferry_open_with(.discrete = true, .explicit_access = true));
    struct sigaction before;
    struct sigaction after;
    sigaction(SIGSEGV, NULL, &before);
    uint32_t *values = managed_ranges(&on, 2);
    add_to_ranges(&on, values, 0, 2);
    assert_ok(ferry_bring_to_host(values, 4, FERRY_HOST_WRITES));
    values[0] = 70;
    add_to_ranges(&on, values, 0, 2);
    assert_ok(ferry_bring_to_host(values, 2 * RANGE_BYTES, FERRY_HOST_READS));
    assert_int_equal(values[0], 71);
    assert_counts_from(values + 1, 2 * WORDS - 1, 3);
    sigaction(SIGSEGV, NULL, &after);
    assert_true(after.sa_handler == before.sa_handler);
    return (int)ferry_close(on.device);
}

TEST(explicit_access_installs_no_handler)
{
    assert_child_passes(use_explicit_access);
}

/* Unprotecting every other page would take a mapping for each page, which is more than the system allows. */
static int access_every_other_page(void)
{
    const fixture on = fixture_with_budget(0);
    const size_t page = os_page_bytes() / sizeof(uint32_t);
    const size_t pages = (os_mapping_limit() < 70000 ? os_mapping_limit() : 70000) + 2000;
    const size_t n = pages * page;
    uint32_t *values =
        ferry_alloc_with(on.device, .kind = FERRY_MEM_MANAGED, .bytes = n * sizeof *values, .block_bytes = 4096);
    /* In four parts, each of which fits the least buffer that OpenCL allows a device. */
    for (size_t first = 0; first < n; first += n / 4)
        assert_ok(
            ferry_launch(on.stream, on.count_from, grid_for(n / 4), ferry_out(values + first, n / 4), first, n / 4));
    assert_ok(ferry_bring_to_host(values, n * sizeof *values, FERRY_HOST_READS));
    for (size_t i = 0; i < n; i += 2 * page)
        values[i] = (uint32_t)i;
    assert_counts_from(values, n, 0);
    return (int)ferry_close(on.device);
}

TEST(scattered_accesses_stay_under_the_limit_on_mappings)
{
    assert_child_passes(access_every_other_page);
}

/* The pages behind an allocation are mapped in parts. A page range of 64 MiB, and so a single transfer, spans
 * several. */
static int count_across_parts(void)
{
    const fixture on = fixture_with_budget(0);
    const size_t n = (2 * os_dual_part_bytes(0) + 12340) / sizeof(uint32_t);
    for (uint32_t round = 0; round < 2; round++) {
        uint32_t *values = ferry_alloc_with(on.device, .kind = FERRY_MEM_MANAGED, .bytes = n * sizeof *values,
                                            .block_bytes = (size_t)64 << 20);
        assert_ok(ferry_launch(on.stream, on.count_from, grid_for(n), values, round, n));
        assert_ok(ferry_wait(on.stream));
        assert_counts_from(values, n, round);
        assert_ok(ferry_free(values));
    }
    return (int)ferry_close(on.device);
}

TEST(data_is_whole_across_the_parts_of_a_large_allocation)
{
    assert_child_passes(count_across_parts);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(many_threads_fault_at_once),
        cmocka_unit_test(a_fault_that_is_not_ferrys_goes_to_the_programs_handler),
        cmocka_unit_test(a_handler_that_was_removed_or_has_had_its_shot_leaves_ferrys_working),
        cmocka_unit_test(a_real_crash_stays_a_crash_although_two_handlers_pass_it_to_each_other),
        cmocka_unit_test(a_system_call_works_once_the_range_is_brought_to_the_host),
        cmocka_unit_test(explicit_access_installs_no_handler),
        cmocka_unit_test(data_is_whole_across_the_parts_of_a_large_allocation),
        cmocka_unit_test(scattered_accesses_stay_under_the_limit_on_mappings),
    };
    return RUN_TESTS(tests);
}

#include "support/gate.h"
#include "support/testing.h"

#include <stdlib.h>

#define MIB ((size_t)1 << 20)

static const ferry_memory_kind kinds[] = {FERRY_MEM_DEVICE, FERRY_MEM_PINNED};
#define EACH_KIND(kind) \
    for (const ferry_memory_kind *(kind) = kinds; (kind) < kinds + sizeof kinds / sizeof *kinds; (kind)++)

static ferry_memory_usage usage_of(ferry_device *owner)
{
    ferry_memory_usage usage;
    assert_ok(ferry_memory_describe(owner, &usage));
    return usage;
}

TEST(a_pointer_says_what_it_is_up_to_one_past_its_end)
{
    EACH_KIND (kind) {
        char *base = ferry_alloc(device, *kind, 4096);
        ferry_pointer_info info;
        for (size_t offset = 0; offset <= 4096; offset += 1024) {
            assert_ok(ferry_pointer_describe(base + offset, &info));
            assert_true(info.kind == *kind && info.device == device && info.base == base && info.bytes == 4096);
        }
        assert_error(ferry_pointer_describe(base + 4100, &info), FERRY_ERR_INVALID, "4 bytes past the end");
        assert_ok(ferry_free(base));
    }
    ferry_pointer_info info;
    assert_ok(ferry_pointer_describe(&info, &info));
    assert_true(info.kind == FERRY_MEM_HOST && !info.device);
}

TEST(zero_bytes_gives_distinct_valid_pointers)
{
    EACH_KIND (kind) {
        void *a = ferry_alloc(device, *kind, 0);
        void *b = ferry_alloc(device, *kind, 0);
        assert_true(a && b && a != b);
        assert_ok(ferry_copy_wait(stream, a, b, 0));
        assert_ok(ferry_free(a));
        assert_ok(ferry_free(b));
    }
    assert_ok(ferry_free(NULL));
}

TEST(each_wrong_free_is_told_apart)
{
    EACH_KIND (kind) {
        char *base = ferry_alloc(device, *kind, 100);
        char byte = 0;
        assert_error(ferry_free(base + 8), FERRY_ERR_INVALID, "8 bytes into", "100 bytes", "allocation.c:");
        assert_ok(ferry_free_at(ferry_site_of("first.c", 5), base));
        assert_error(ferry_free(base), FERRY_ERR_INVALID, "already freed at first.c:5");
        assert_refused(stream, ferry_copy(stream, &byte, base, 1), FERRY_ERR_INVALID, "source", "freed at first.c:5");
    }
    void *ordinary = malloc(8);
    assert_error(ferry_free(ordinary), FERRY_ERR_INVALID, "not from ferry_alloc", "malloc");
    free(ordinary);
}

TEST(a_use_after_free_is_caught_although_the_memory_was_reused)
{
    char *stale = ferry_alloc(device, FERRY_MEM_DEVICE, 1000);
    assert_ok(ferry_free(stale));
    char *fresh = ferry_alloc(device, FERRY_MEM_DEVICE, 1000);
    assert_refused(stream, ferry_fill(stream, stale, "x", 1, 1), FERRY_ERR_INVALID, "freed");
    assert_ok(ferry_free(fresh));
}

TEST(close_frees_what_is_left)
{
    ferry_device *own = ferry_open(NULL);
    void *left = ferry_alloc(own, FERRY_MEM_DEVICE, 64);
    assert_ok(ferry_close_at(ferry_site_of("closer.c", 3), own));
    assert_error(ferry_free(left), FERRY_ERR_INVALID, "freed at closer.c:3");
}

TEST(what_is_no_kind_is_refused)
{
    assert_not_made(ferry_alloc(device, FERRY_MEM_HOST, 8), FERRY_ERR_INVALID, "malloc");
    assert_not_made(ferry_alloc(device, (ferry_memory_kind)4096, 1), FERRY_ERR_INVALID, "4096 is not a kind");
}

TEST(too_much_is_refused_with_the_figures_and_the_device_stays_usable)
{
    const size_t largest = ferry_device_describe(device)->largest_allocation;
    EACH_KIND (kind) {
        assert_not_made(ferry_alloc(device, *kind, largest + 1), FERRY_ERR_OUT_OF_MEMORY, "at most");
        assert_not_made(ferry_alloc(device, *kind, SIZE_MAX), FERRY_ERR_OUT_OF_MEMORY, "at most");
    }
    assert_ok(ferry_wait(stream));
}

TEST(a_budget_can_be_filled_exactly_whatever_is_pooled)
{
    ferry_device *own = ferry_open_with(.memory_limit = 64 * MIB);
    assert_ok(ferry_free(ferry_alloc(own, FERRY_MEM_DEVICE, 32 * MIB)));
    void *first = ferry_alloc(own, FERRY_MEM_DEVICE, 30 * MIB);
    assert_made(ferry_alloc(own, FERRY_MEM_DEVICE, 34 * MIB));
    assert_int_equal(usage_of(own).available, 0);
    assert_int_equal(usage_of(own).pooled, 0);
    assert_not_made(ferry_alloc(own, FERRY_MEM_DEVICE, MIB), FERRY_ERR_OUT_OF_MEMORY, "1 MiB", "limit of 64 MiB");

    assert_ok(ferry_free(first));
    assert_int_equal(usage_of(own).pooled, 30 * MIB);
    assert_ok(ferry_trim(own));
    assert_int_equal(usage_of(own).pooled, 0);
    assert_int_equal(usage_of(own).in_use, 34 * MIB);
    assert_ok(ferry_close(own));
}

TEST(memory_that_one_stream_still_uses_is_not_given_to_another)
{
    ferry_stream *other = ferry_stream_create(device);
    EACH_KIND (kind) {
        gate barrier = {0};
        int *old = ferry_alloc(device, *kind, 4096);
        gate_hold(&barrier, stream);
        ferry_fill(stream, old, &(int){1}, sizeof(int), 1024);
        assert_ok(ferry_free(old));

        int *fresh = ferry_alloc(device, *kind, 4096);
        int seen = 0;
        ferry_fill(other, fresh, &(int){2}, sizeof(int), 1024);
        assert_ok(ferry_wait(other));
        gate_open(&barrier);
        assert_ok(ferry_wait(stream));
        assert_ok(ferry_copy_wait(other, &seen, fresh, sizeof seen));
        assert_int_equal(seen, 2);
        assert_ok(ferry_free(fresh));
    }
    ferry_stream_release(other);
}

TEST(scratch_is_reused_in_stream_order_without_a_wait)
{
    ferry_device *own = ferry_open_with(.memory_limit = 2 * MIB);
    ferry_stream *s = ferry_default_stream(own);
    gate barrier = {0};
    int seen[20];
    gate_hold(&barrier, s);
    for (int i = 0; i < 20; i++) {
        int *scratch = ferry_scratch(s, MIB);
        ferry_fill(s, scratch, &i, sizeof i, 1);
        ferry_copy(s, &seen[i], scratch, sizeof(int));
        assert_ok(ferry_free(scratch));
    }
    assert_int_equal(usage_of(own).pooled, MIB);
    gate_open(&barrier);
    assert_ok(ferry_wait(s));
    for (int i = 0; i < 20; i++)
        assert_int_equal(seen[i], i);
    assert_null(ferry_scratch(s, 3 * MIB));
    assert_error(ferry_close(own), FERRY_ERR_OUT_OF_MEMORY, "3 MiB");
}

TEST(a_full_budget_waits_for_freed_memory_rather_than_fail)
{
    ferry_device *own = ferry_open_with(.memory_limit = 8 * MIB);
    for (size_t i = 0; i < 40; i++) {
        const size_t bytes = (5 + i % 3) * MIB;
        void *brief = ferry_alloc(own, FERRY_MEM_DEVICE, bytes);
        assert_ok(ferry_fill(ferry_default_stream(own), brief, "abcd", 4, bytes / 4));
        assert_true(usage_of(own).in_use + usage_of(own).pooled <= 8 * MIB);
        assert_ok(ferry_free(brief));
    }
    assert_ok(ferry_close(own));
}

TEST(many_allocations_stay_apart)
{
    enum {
        COUNT = 20000
    };
    static char *bases[COUNT];
    for (size_t i = 0; i < COUNT; i++)
        assert_made(bases[i] = ferry_alloc(device, FERRY_MEM_DEVICE, i % 5000));
    for (size_t i = 0; i < COUNT; i++) {
        ferry_pointer_info info;
        assert_ok(ferry_pointer_describe(bases[i] + i % 5000, &info));
        assert_ptr_equal(info.base, bases[i]);
        assert_ok(ferry_free(bases[i]));
    }
    assert_int_equal(usage_of(device).in_use, 0);
    assert_ok(ferry_trim(device));
}

TEST(a_pointer_in_a_margin_leads_to_its_allocation)
{
    const size_t margin = 64 * MIB;
    const size_t bytes = 5000;
    ferry_device *own = ferry_open_with(.discrete = true);
    assert_made(own);
    char *bases[4];
    for (size_t i = 0; i < 4; i++)
        assert_made(bases[i] = ferry_alloc_with(own, .kind = i % 2 ? FERRY_MEM_MANAGED : FERRY_MEM_DEVICE,
                                                .bytes = bytes, .margin_bytes = margin));
    for (size_t i = 0; i < 4; i++) {
        char *const base = bases[i];
        ferry_pointer_info info;
        assert_ptr_equal(ferry_pointer_origin(base + 1), base);
        assert_ptr_equal(ferry_pointer_origin(base - margin / 2), base);
        assert_ptr_equal(ferry_pointer_origin(base + bytes + margin / 2), base);
        assert_null(ferry_pointer_origin(base - margin / 2 - 1));
        assert_null(ferry_pointer_origin(base + bytes + margin / 2 + 1));
        assert_error(ferry_pointer_describe(base - margin, &info), FERRY_ERR_INVALID, "67108864 bytes before");
        assert_error(ferry_pointer_describe(base + bytes + margin, &info), FERRY_ERR_INVALID, "67108864 bytes past");
        assert_error(ferry_free(base - 8), FERRY_ERR_INVALID, "-8 bytes into");
        assert_ok(ferry_free(base));
        assert_null(ferry_pointer_origin(base));
    }
    assert_null(ferry_pointer_origin(ferry_alloc(own, FERRY_MEM_DEVICE, bytes)));
    assert_null(ferry_pointer_origin(bases));
    assert_null(ferry_alloc_with(own, .kind = FERRY_MEM_DEVICE, .bytes = bytes, .margin_bytes = SIZE_MAX));
    assert_error(ferry_last_status(), FERRY_ERR_OUT_OF_MEMORY, "no address space");
    assert_ok(ferry_close(own));
}

TEST(margins_outlast_the_addresses_of_the_process)
{
    const size_t margin = (size_t)1 << 38;
    const size_t count = 1500;
    ferry_device *own = ferry_open_with(.discrete = true);
    assert_made(own);
    char **bases = (char **)calloc(count, sizeof *bases);
    for (int round = 0; round < 2; round++) {
        for (size_t i = 0; i < count; i++)
            assert_made(bases[i] = ferry_alloc_with(own, .kind = FERRY_MEM_DEVICE, .bytes = 8, .margin_bytes = margin));
        for (size_t i = 0; i < count; i++) {
            assert_ptr_equal(ferry_pointer_origin(bases[i] - margin / 2), bases[i]);
            assert_ptr_equal(ferry_pointer_origin(bases[i] + margin / 2), bases[i]);
            assert_ok(ferry_free(bases[i]));
        }
        assert_error(ferry_free(bases[0]), FERRY_ERR_INVALID, "already freed");
    }
    free((void *)bases);

    int *on_host = ferry_alloc_with(own, .kind = FERRY_MEM_MANAGED, .bytes = sizeof(int), .margin_bytes = SIZE_MAX);
    if (ferry_device_describe(own)->has_zero_copy) {
        assert_made(on_host);
        assert_null(ferry_pointer_origin(on_host));
        assert_ok(ferry_copy_wait(ferry_default_stream(own), on_host, &(int){7}, sizeof(int)));
        assert_int_equal(*on_host, 7);
    } else {
        assert_null(on_host);
        assert_error(ferry_last_status(), FERRY_ERR_OUT_OF_MEMORY, "fewer and larger");
    }
    assert_ok(ferry_close(own));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_pointer_says_what_it_is_up_to_one_past_its_end),
        cmocka_unit_test(zero_bytes_gives_distinct_valid_pointers),
        cmocka_unit_test(each_wrong_free_is_told_apart),
        cmocka_unit_test(a_use_after_free_is_caught_although_the_memory_was_reused),
        cmocka_unit_test(close_frees_what_is_left),
        cmocka_unit_test(what_is_no_kind_is_refused),
        cmocka_unit_test(too_much_is_refused_with_the_figures_and_the_device_stays_usable),
        cmocka_unit_test(a_budget_can_be_filled_exactly_whatever_is_pooled),
        cmocka_unit_test(memory_that_one_stream_still_uses_is_not_given_to_another),
        cmocka_unit_test(scratch_is_reused_in_stream_order_without_a_wait),
        cmocka_unit_test(a_full_budget_waits_for_freed_memory_rather_than_fail),
        cmocka_unit_test(many_allocations_stay_apart),
        cmocka_unit_test(a_pointer_in_a_margin_leads_to_its_allocation),
        cmocka_unit_test(margins_outlast_the_addresses_of_the_process),
    };
    return RUN_DEVICE_TESTS(tests);
}

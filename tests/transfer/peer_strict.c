/* The routes that no device in CI offers, on the strict driver's models. Its reports fail the program. */
#include "icd/control.h"
#include "support/testing.h"

#include <stdlib.h>
#include <string.h>

#define BYTES (((size_t)17 << 20) + 3)

typedef struct {
    ferry_device *devices[2];
    ferry_stream *streams[2];
    char *memory[2];
} pair;

static pair open_pair(const char *first, const char *second, bool shared_context)
{
    pair both;
    for (size_t i = 0; i < 2; i++) {
        both.devices[i] = ferry_open_with(.selector = i == 0 ? first : second, .shared_context = shared_context);
        both.streams[i] = ferry_default_stream(both.devices[i]);
        both.memory[i] = ferry_alloc(both.devices[i], FERRY_MEM_DEVICE, BYTES + 8);
        assert_made(both.memory[i]);
    }
    strict_set_faults((strict_faults){0});
    return both;
}

static void close_pair(const pair *both)
{
    assert_ok(ferry_close(both->devices[0]));
    assert_ok(ferry_close(both->devices[1]));
    assert_string_equal(strict_take_reports(), "");
    assert_int_equal(strict_count().objects, 0);
}

/* Each way, on each side's stream. */
static void check_copies(const pair *both, size_t bytes, ferry_route route)
{
    char *back = malloc(bytes);
    for (size_t i = 0; i < 4; i++) {
        char *from = both->memory[i % 2] + 3;
        char *to = both->memory[1 - i % 2] + 5;
        ferry_stream *on = both->streams[i / 2];
        assert_string_equal(ferry_route_name(ferry_copy_route(to, from, bytes)), ferry_route_name(route));
        char *sent = random_bytes(bytes, i);
        ferry_copy(on, from, sent, bytes);
        ferry_copy(on, to, from, bytes);
        assert_ok(ferry_copy_wait(on, back, to, bytes));
        assert_true(memcmp(back, sent, bytes) == 0);
        free(sent);
    }
    free(back);
}

TEST(neighbouring_cards_copy_directly)
{
    const pair cards = open_pair("amd:0", "amd:1", false);
    check_copies(&cards, BYTES, FERRY_ROUTE_PEER_DIRECT);
    check_copies(&cards, 1, FERRY_ROUTE_PEER_DIRECT);
    assert_int_equal(strict_count().peer_copies, 8);
    assert_int_equal(ferry_copy_strided_route(.to = cards.memory[0], .from = cards.memory[1], .row_bytes = 4, .rows = 2,
                                              .to_row_pitch = 8),
                     FERRY_ROUTE_PEER_STAGED);
    close_pair(&cards);
}

TEST(a_card_is_no_neighbour_of_itself_or_of_another_vendors)
{
    static const char *const others[] = {"amd:0", "intel"};
    for (size_t i = 0; i < 2; i++) {
        const pair cards = open_pair("amd:0", others[i], false);
        check_copies(&cards, 1000, FERRY_ROUTE_PEER_STAGED);
        assert_int_equal(strict_count().peer_copies, 0);
        close_pair(&cards);
    }
}

TEST(two_cards_of_one_context_migrate)
{
    const pair cards = open_pair("amd:0", "amd:1", true);
    check_copies(&cards, BYTES, FERRY_ROUTE_PEER_MIGRATED);
    assert_int_equal(strict_count().contexts, 1);
    assert_int_equal(strict_count().peer_copies, 0);
    close_pair(&cards);
}

TEST(an_integrated_gpu_is_mapped)
{
    const pair cards = open_pair("intel", "amd", false);
    check_copies(&cards, BYTES, FERRY_ROUTE_PEER_MAPPED);
    close_pair(&cards);
}

static void run_kernel_on(const char *selector, const char *source)
{
    ferry_device *card = ferry_open_with(.selector = selector, .shared_context = true);
    ferry_stream *on = ferry_default_stream(card);
    int answer = 0;
    ferry_launch(on, ferry_kernel_get(ferry_build_text(card, source, NULL), "answer"), ferry_exactly(1),
                 ferry_out(&answer, 1));
    assert_ok(ferry_close(card));
    assert_int_equal(answer, 42);
}

TEST(programs_of_a_shared_context_run_and_are_cached)
{
    static const char source[] = "kernel void answer(global int *y) { *y = 42; }";
    run_kernel_on("amd:1", source);
    strict_set_faults((strict_faults){0});
    run_kernel_on("amd:1", source);
    assert_int_equal(strict_count().source_builds, 0);
}

/* Fails each of the copy's calls to the driver in turn. */
static void check_failures(const char *first, const char *second, bool shared_context)
{
    const size_t bytes = (size_t)4 << 20;
    for (uint64_t call = 1;; call++) {
        const pair cards = open_pair(first, second, shared_context);
        strict_set_faults((strict_faults){.fail_call = call});
        const ferry_status status = ferry_copy_wait(cards.streams[0], cards.memory[0], cards.memory[1], bytes);
        const bool was_reached = strict_count().failed_call != NULL;
        strict_set_faults((strict_faults){0});
        if (status != FERRY_OK)
            assert_contains(ferry_last_error(), "peer_strict.c:", "driver");
        ferry_close(cards.devices[0]);
        ferry_close(cards.devices[1]);
        assert_string_equal(strict_take_reports(), "");
        assert_int_equal(strict_count().objects, 0);
        if (!was_reached) {
            assert_ok(status);
            return;
        }
    }
}

TEST(a_failure_of_the_driver_leaves_nothing_behind)
{
    check_failures("amd:0", "amd:1", false);
    check_failures("amd:0", "amd:1", true);
    check_failures("intel", "amd", false);
}

TEST(a_gpu_cannot_be_split)
{
    assert_not_made(ferry_open_with(.selector = "amd", .compute_units = 2), FERRY_ERR_UNSUPPORTED, "cannot be split");
}

int main(void)
{
    strict_select("amd+amd+intel");
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(neighbouring_cards_copy_directly),
        cmocka_unit_test(a_card_is_no_neighbour_of_itself_or_of_another_vendors),
        cmocka_unit_test(two_cards_of_one_context_migrate),
        cmocka_unit_test(an_integrated_gpu_is_mapped),
        cmocka_unit_test(programs_of_a_shared_context_run_and_are_cached),
        cmocka_unit_test(a_failure_of_the_driver_leaves_nothing_behind),
        cmocka_unit_test(a_gpu_cannot_be_split),
    };
    return RUN_TESTS(tests);
}

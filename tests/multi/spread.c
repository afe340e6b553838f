#include "multi/fixture.h"
#include "support/gate.h"

typedef struct {
    blend_job job;
    size_t rows;
    uint32_t *expected;
    ferry_spread *now;
    ferry_spread *next;
} grid;

static void begin(grid *cells, size_t rows, size_t width, size_t halo, const double *shares)
{
    *cells = (grid){.job = {TEAM_PROGRAMS, .halo = halo, .width = width}, .rows = rows};
    cells->expected = random_items(rows * width, rows);
    assert_ok(ferry_team_rebalance(team, shares));
    cells->now = ferry_spread_create(team, .rows = rows, .row_bytes = width * sizeof(uint32_t), .halo = halo);
    cells->next = ferry_spread_create(team, .rows = rows, .row_bytes = width * sizeof(uint32_t), .halo = halo);
    assert_ok(ferry_spread_write(cells->now, cells->expected));
}

static void advance(grid *cells, int steps)
{
    for (int step = 0; step < steps; step++) {
        assert_ok(
            ferry_team_step(team, .in = {cells->now}, .out = {cells->next}, .work = blend_work, .user = &cells->job));
        ferry_spread *done = cells->next;
        cells->next = cells->now;
        cells->now = done;
        uint32_t *later = blend_in_c(&cells->job, cells->expected, cells->rows);
        free(cells->expected);
        cells->expected = later;
    }
}

static void check_and_end(grid *cells)
{
    uint32_t *found = random_items(cells->rows * cells->job.width, 0);
    assert_ok(ferry_spread_read(cells->now, found));
    assert_memory_equal(found, cells->expected, cells->rows * cells->job.width * sizeof *found);
    free(found);
    free(cells->expected);
    ferry_spread_release(cells->now);
    ferry_spread_release(cells->next);
}

static const double equal[] = {1, 1, 1};

TEST(steps_match_plain_c_for_any_split_and_halo)
{
    const double *splits[] = {equal, (const double[]){10, 1, 10}, (const double[]){1, 0, 2}, (const double[]){0, 1, 0}};
    const size_t heights[] = {0, 1, 2, 5, 23, 101};
    grid cells;
    for (size_t split = 0; split < 4; split++) {
        for (size_t height = 0; height < 6; height++) {
            begin(&cells, heights[height], 3, (split + height) % 5, splits[split]);
            advance(&cells, 7);
            check_and_end(&cells);
        }
    }
}

TEST(steps_are_queued_while_a_member_is_held_and_only_neighbours_wait_for_it)
{
    grid cells;
    begin(&cells, 60, 4, 1, equal);
    gate barrier = {0};
    gate_hold(&barrier, ferry_team_member(team, 2)->stream);
    advance(&cells, 2);
    ferry_event *far_member = ferry_record(ferry_team_member(team, 0)->stream);
    advance(&cells, 50);
    const ferry_status went_ahead = ferry_event_wait_for(far_member, 60);
    const ferry_status neighbour = ferry_wait_for(ferry_team_member(team, 1)->stream, 0);
    gate_open(&barrier);
    ferry_event_release(far_member);
    assert_int_equal(went_ahead, FERRY_OK);
    assert_int_equal(neighbour, FERRY_PENDING);
    check_and_end(&cells);
}

TEST(an_update_in_place_reaches_the_halos)
{
    grid cells;
    begin(&cells, 40, 2, 2, equal);
    blend_job pointwise = {TEAM_PROGRAMS, .width = 2, .in_place = true};
    for (int round = 0; round < 5; round++) {
        assert_ok(ferry_team_step(team, .out = {cells.now}, .work = blend_work, .user = &pointwise));
        uint32_t *updated = blend_in_c(&pointwise, cells.expected, cells.rows);
        free(cells.expected);
        cells.expected = updated;
        advance(&cells, 1);
    }
    check_and_end(&cells);
}

TEST(rebalancing_keeps_the_contents_and_moves_the_shares)
{
    grid cells;
    begin(&cells, 100, 5, 2, equal);
    advance(&cells, 3);
    assert_ok(ferry_team_rebalance(team, (const double[]){0, 1, 3}));
    advance(&cells, 3);
    assert_ok(ferry_team_wait(team));
    assert_true(ferry_team_member(team, 0)->share == 0 && ferry_team_member(team, 2)->share == 0.75);
    assert_ok(ferry_team_rebalance(team, NULL));
    advance(&cells, 3);
    check_and_end(&cells);
}

TEST(a_rebalance_that_does_not_fit_changes_nothing)
{
    grid cells;
    begin(&cells, 300, BUDGET / 300 / sizeof(uint32_t), 1, equal);
    assert_error(ferry_team_rebalance(team, (const double[]){0, 0, 1}), FERRY_ERR_OUT_OF_MEMORY, "team member 2");
    advance(&cells, 2);
    check_and_end(&cells);
}

TEST(a_step_reduces_across_the_team)
{
    grid cells;
    begin(&cells, 50, 3, 1, equal);
    advance(&cells, 2);
    uint32_t sum = 0;
    assert_ok(ferry_team_step(team, .in = {cells.now}, .result = &sum, .result_type = FERRY_U32, .work = sum_work,
                              .user = &cells.job));
    assert_int_equal(sum, sum_in_c(cells.expected, 150));
    check_and_end(&cells);
}

static ferry_status fail_on_member_two(const ferry_chunk *chunk, void *user)
{
    return chunk->member == 2 ? ferry_set_error(FERRY_ERR_USER, "gave up") : blend_work(chunk, user);
}

TEST(a_steps_error_stays_until_a_wait_and_spares_its_input)
{
    grid cells;
    begin(&cells, 30, 2, 1, equal);
    assert_error(
        ferry_team_step(team, .in = {cells.now}, .out = {cells.next}, .work = fail_on_member_two, .user = &cells.job),
        FERRY_ERR_USER, "team member 2", "gave up");
    assert_error(ferry_team_step(team, .in = {cells.next}, .out = {cells.now}, .work = blend_work, .user = &cells.job),
                 FERRY_ERR_USER, "gave up");
    uint32_t untouched[60] = {0};
    assert_error(ferry_spread_read(cells.next, untouched), FERRY_ERR_USER, "gave up");
    assert_int_equal(sum_in_c(untouched, 60), 0);
    advance(&cells, 2);
    check_and_end(&cells);
}

#define assert_step_refused(words, ...)                                                                 \
    do {                                                                                                \
        assert_error(ferry_team_step(team, .work = blend_work, __VA_ARGS__), FERRY_ERR_INVALID, words); \
        assert_error(ferry_team_wait(team), FERRY_ERR_INVALID, "spread.c:", words);                     \
    } while (0)

TEST(mistakes_are_refused)
{
    ferry_team *other = ferry_team_adopt(devices, 1);
    ferry_spread *foreign = ferry_spread_create(other, .rows = 10, .row_bytes = 4);
    ferry_spread *plain = ferry_spread_create(team, .rows = 10, .row_bytes = 4);
    ferry_spread *with_halo = ferry_spread_create(team, .rows = 10, .row_bytes = 4, .halo = 1);
    ferry_spread *taller = ferry_spread_create(team, .rows = 11, .row_bytes = 4);
    assert_step_refused("another team", .in = {foreign});
    assert_step_refused(".out[0]: it has 11 rows", .in = {plain}, .out = {taller});
    assert_step_refused(".in[1]: its halo is 1", .in = {plain, with_halo});
    assert_step_refused("given twice", .in = {with_halo}, .out = {with_halo});
    assert_not_made(ferry_spread_create(team, .rows = 10), FERRY_ERR_INVALID, ".row_bytes");
    assert_error(ferry_spread_write(plain, NULL), FERRY_ERR_INVALID, "NULL");
    assert_ok(ferry_team_close(other));

    blend_job job = {TEAM_PROGRAMS, .width = 1};
    ferry_spread *too_large = ferry_spread_create(team, .rows = 10, .row_bytes = BUDGET);
    ferry_team_step(team, .in = {plain}, .out = {too_large}, .work = blend_work, .user = &job);
    assert_error(ferry_team_wait(team), FERRY_ERR_OUT_OF_MEMORY, "cannot allocate");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(steps_match_plain_c_for_any_split_and_halo),
        cmocka_unit_test(steps_are_queued_while_a_member_is_held_and_only_neighbours_wait_for_it),
        cmocka_unit_test(an_update_in_place_reaches_the_halos),
        cmocka_unit_test(rebalancing_keeps_the_contents_and_moves_the_shares),
        cmocka_unit_test(a_rebalance_that_does_not_fit_changes_nothing),
        cmocka_unit_test(a_step_reduces_across_the_team),
        cmocka_unit_test(a_steps_error_stays_until_a_wait_and_spares_its_input),
        cmocka_unit_test(mistakes_are_refused),
    };
    return cmocka_run_group_tests(tests, open_team, close_team) != 0;
}

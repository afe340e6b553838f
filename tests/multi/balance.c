/* The team's decisions, on simulated members and a simulated clock. */
#include "multi/history.h"
#include "support/testing.h"

#include <math.h>

enum {
    COUNT = 1 << 20
};

typedef struct {
    share_table speeds;  /* items a second */
    double interference; /* the part of its speed that member 0 loses while another works */
    double overhead;     /* seconds for each piece */
    size_t wave;         /* a piece takes as long as the next multiple of this many items */
    bool uneven;         /* the last eighth of the items costs fifty times as much */
    job_history history;
    share_table items; /* in the latest run */
} world;

static double cost_up_to(const world *model, size_t item)
{
    const size_t cheap = COUNT - COUNT / 8;
    return (double)item + (model->uneven && item > cheap ? 49.0 * (double)(item - cheap) : 0);
}

static ferry_status job(const ferry_chunk *chunk, void *user)
{
    return chunk || user ? FERRY_ERR_USER : FERRY_OK;
}

static size_t next_to_finish(const item_scheduler *scheduler, const share_table *speeds, const world *model,
                             double *when)
{
    size_t next = FERRY_MAX_MEMBERS;
    for (size_t m = 0; m < FERRY_MAX_MEMBERS; m++) {
        const member_assignment *assignment = &scheduler->assignments[m];
        if (range_size(assignment->piece) == 0)
            continue;
        const double cost = cost_up_to(model, assignment->piece.end) - cost_up_to(model, assignment->piece.first);
        const size_t size = range_size(assignment->piece);
        const size_t padded = model->wave > 0 ? (size + model->wave - 1) / model->wave * model->wave : size;
        const double end = assignment->started + model->overhead + cost * (double)padded / (double)size / speeds->of[m];
        if (next == FERRY_MAX_MEMBERS || end < *when) {
            next = m;
            *when = end;
        }
    }
    return next;
}

/* Returns the run's seconds. */
static double simulate(world *model)
{
    job_record *record = history_find(&model->history, job, COUNT);
    share_table shares = {0};
    for (size_t m = 0; m < FERRY_MAX_MEMBERS; m++)
        shares.of[m] = model->speeds.of[m] > 0;
    const schedule_kind schedule = history_plan(record, model->uneven, &shares);
    share_table speeds = model->speeds;
    if (shares_total(&shares) > shares.of[0])
        speeds.of[0] *= 1 - model->interference;

    item_scheduler scheduler = scheduler_begin(schedule, &shares, (item_range){0, COUNT}, 1);
    share_table measured = {0};
    model->items = (share_table){0};
    double now = 0;
    for (size_t m; (m = next_to_finish(&scheduler, &speeds, model, &now)) < FERRY_MAX_MEMBERS;) {
        model->items.of[m] += (double)range_size(scheduler.assignments[m].piece);
        measured.of[m] = model->items.of[m] / now;
        scheduler_next(&scheduler, m, now);
    }
    assert_true(shares_total(&model->items) == COUNT);
    history_learn(record, &measured, COUNT / now);
    return now;
}

static double settle(world *model)
{
    for (int run = 0; run < 10; run++)
        simulate(model);
    return simulate(model);
}

static double ideal(const world *model)
{
    return cost_up_to(model, COUNT) / shares_total(&model->speeds);
}

TEST(unequal_members_finish_together_from_the_first_run)
{
    world model = {.speeds = {{1e6, 6e6, 3e6}}, .overhead = 1e-4};
    assert_true(simulate(&model) < 1.05 * ideal(&model));
    assert_true(settle(&model) < 1.01 * ideal(&model));
    assert_true(fabs(model.items.of[0] / COUNT - 0.1) < 0.01);
}

TEST(the_split_follows_a_member_that_slows_down)
{
    world model = {.speeds = {{5e6, 5e6}}, .overhead = 1e-4};
    settle(&model);
    model.speeds.of[1] = 2e6;
    assert_true(settle(&model) < 1.02 * ideal(&model));
}

TEST(a_far_slower_member_never_holds_up_the_fast_one)
{
    for (int ratio = 40; ratio < 4000; ratio *= 3) {
        world model = {.speeds = {{1e7, 1e7 / ratio}}, .overhead = 5e-5};
        for (int run = 0; run < 12; run++)
            assert_true(simulate(&model) < 1.05 * COUNT / 1e7);
        assert_true(model.items.of[1] == 0);
    }
}

TEST(a_member_that_costs_more_than_it_adds_is_left_out_until_that_changes)
{
    world model = {.speeds = {{1e7, 2e6}}, .interference = 0.4};
    assert_true(settle(&model) < 1.001 * COUNT / 1e7);
    model.interference = 0;
    for (int run = 0; run < 128; run++)
        simulate(&model);
    assert_true(simulate(&model) < 1.01 * ideal(&model));
}

TEST(a_clear_result_on_a_slow_member_takes_one_trial_and_a_close_one_two)
{
    const struct {
        double interference;
        const char *takes_part;
    } cases[] = {{0.4, "yyynnnnn"}, {0, "yyynyyyy"}, {0.17, "yyynynyy"}, {0.23, "yyynynnn"}};
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        world model = {.speeds = {{1e7, 2.2e6}}, .interference = cases[i].interference};
        for (const char *expected = cases[i].takes_part; *expected; expected++) {
            simulate(&model);
            assert_int_equal(model.items.of[1] > 0 ? 'y' : 'n', *expected);
        }
    }
}

TEST(uneven_work_is_shared_evenly)
{
    world model = {.speeds = {{4e6, 4e6, 2e6}}, .overhead = 1e-4, .uneven = true};
    assert_true(simulate(&model) < 1.05 * ideal(&model));
    assert_true(settle(&model) < 1.05 * ideal(&model));
}

TEST(uneven_work_does_not_end_in_pieces_too_small_to_fill_a_device)
{
    world model = {.speeds = {{4e6, 4e6}}, .overhead = 1e-4, .wave = 2048, .uneven = true};
    assert_true(settle(&model) < 1.06 * ideal(&model));
}

TEST(cheap_items_do_not_lead_to_one_long_piece_of_costly_ones)
{
    world model = {.speeds = {{1e8, 1e8}}, .overhead = 1e-4, .uneven = true};
    assert_true(settle(&model) < 1.25 * ideal(&model));
}

TEST(parts_cover_the_range_at_multiples)
{
    const share_table shares = {{0, 1e-9, 3, 0, 1, 0}};
    for (size_t count = 0; count < 70; count++) {
        size_t reached = 8;
        for (size_t m = 0; m < FERRY_MAX_MEMBERS; m++) {
            const item_range part = shares_cut(&shares, m, (item_range){8, 8 + count}, 8);
            assert_int_equal(part.first, reached);
            assert_true(range_size(part) == 0 || (part.first % 8 == 0 && shares.of[m] > 0));
            reached = part.end;
        }
        assert_int_equal(reached, 8 + count);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(unequal_members_finish_together_from_the_first_run),
        cmocka_unit_test(the_split_follows_a_member_that_slows_down),
        cmocka_unit_test(a_far_slower_member_never_holds_up_the_fast_one),
        cmocka_unit_test(a_member_that_costs_more_than_it_adds_is_left_out_until_that_changes),
        cmocka_unit_test(a_clear_result_on_a_slow_member_takes_one_trial_and_a_close_one_two),
        cmocka_unit_test(uneven_work_is_shared_evenly),
        cmocka_unit_test(uneven_work_does_not_end_in_pieces_too_small_to_fill_a_device),
        cmocka_unit_test(cheap_items_do_not_lead_to_one_long_piece_of_costly_ones),
        cmocka_unit_test(parts_cover_the_range_at_multiples),
    };
    return RUN_TESTS(tests);
}

/* Devices that fail, on the strict driver. */
#include "icd/control.h"
#include "multi/fixture.h"
#include "os/clock.h"

enum {
    ROWS = 150000
};

static const double equal[] = {1, 1, 1};

/* Ferry learns of it only from the commands that follow. No other member may be busy. */
static void sabotage(size_t member)
{
    ferry_stream *own = ferry_team_member(team, member)->stream;
    int *memory = ferry_scratch(own, sizeof *memory);
    strict_set_faults((strict_faults){.lose_at_command = 1});
    ferry_fill(own, memory, &(int){0}, sizeof *memory, 1);
    while (strict_count().unfinished_commands > 0)
        os_sleep(1e-3);
    strict_set_faults((strict_faults){0});
    ferry_free(memory);
}

TEST(a_lost_member_is_named_and_left_out_afterwards)
{
    blend_job job = {TEAM_PROGRAMS, .halo = 1, .width = 1};
    uint32_t *in = random_items(ROWS, 1);
    uint32_t *out = random_items(ROWS, 2);
    sabotage(1);
    assert_error(ferry_team_run(team, .arrays = {ferry_in(in, ROWS), ferry_out(out, ROWS)}, .halo = 1,
                                .work = blend_work, .user = &job),
                 FERRY_ERR_DEVICE_LOST, "team member 1", "was lost");
    assert_non_null(ferry_team_member(team, 1)->loss);
    assert_ok(ferry_team_run(team, .arrays = {ferry_in(in, ROWS), ferry_out(out, ROWS)}, .halo = 1, .work = blend_work,
                             .user = &job));
    assert_blended(&job, out, in, ROWS);
    assert_true(ferry_team_member(team, 1)->share == 0);
    free(in);
    free(out);
}

/* Whichever member reaches that command is lost, at some point of its work. */
TEST(the_others_finish_the_work_of_members_lost_midway)
{
    blend_job job = {TEAM_PROGRAMS, .halo = 1, .width = 1};
    uint32_t *in = random_items(ROWS, 1);
    uint32_t *out = random_items(ROWS, 2);
    strict_set_faults((strict_faults){.lose_at_command = 12});
    assert_ok(ferry_team_run(team, .arrays = {ferry_in(in, ROWS), ferry_out(out, ROWS)}, .halo = 1, .shares = equal,
                             .survive_loss = true, .work = blend_work, .user = &job));
    assert_blended(&job, out, in, ROWS);

    uint32_t sum = 0;
    strict_set_faults((strict_faults){.lose_at_command = 12});
    assert_ok(ferry_team_run(team, .arrays = {ferry_in(in, ROWS)}, .uneven = true, .survive_loss = true, .result = &sum,
                             .result_type = FERRY_U32, .work = sum_work, .user = &job));
    assert_int_equal(sum, sum_in_c(in, ROWS));
    size_t lost = 0;
    for (size_t m = 0; m < MEMBERS; m++)
        lost += ferry_team_member(team, m)->loss != NULL;
    assert_int_equal(lost, 2);

    strict_set_faults((strict_faults){.lose_at_command = 3});
    assert_error(ferry_team_run(team, .arrays = {ferry_in(in, ROWS), ferry_out(out, ROWS)}, .halo = 1,
                                .survive_loss = true, .work = blend_work, .user = &job),
                 FERRY_ERR_DEVICE_LOST, "every team member");
    strict_set_faults((strict_faults){0});
    free(in);
    free(out);
}

TEST(work_in_place_is_not_done_twice)
{
    blend_job job = {TEAM_PROGRAMS, .width = 1, .in_place = true};
    uint32_t items[300] = {0};
    sabotage(2);
    assert_error(ferry_team_run(team, .arrays = {ferry_inout(items, 300)}, .shares = equal, .survive_loss = true,
                                .work = blend_work, .user = &job),
                 FERRY_ERR_DEVICE_LOST, "team member 2", "items 200 to 299 in place");
}

TEST(steps_name_the_lost_member_and_go_on_from_a_checkpoint)
{
    blend_job job = {TEAM_PROGRAMS, .halo = 1, .width = 1};
    uint32_t *in = random_items(90, 1);
    uint32_t out[90];
    ferry_spread *a = ferry_spread_create(team, .rows = 90, .row_bytes = sizeof *in, .halo = 1);
    ferry_spread *b = ferry_spread_create(team, .rows = 90, .row_bytes = sizeof *in, .halo = 1);
    assert_ok(ferry_spread_write(a, in));
    sabotage(2);
    for (int step = 0; step < 20; step++)
        ferry_team_step(team, .in = {step % 2 ? b : a}, .out = {step % 2 ? a : b}, .work = blend_work, .user = &job);
    assert_error(ferry_team_wait(team), FERRY_ERR_DEVICE_LOST, "team member 2", "was lost");
    assert_null(ferry_team_member(team, 1)->loss);
    assert_error(ferry_spread_read(a, out), FERRY_ERR_DEVICE_LOST, "ferry_spread_write");

    assert_ok(ferry_spread_write(a, in));
    assert_ok(ferry_team_step(team, .in = {a}, .out = {b}, .work = blend_work, .user = &job));
    assert_ok(ferry_spread_read(b, out));
    assert_blended(&job, out, in, 90);
    free(in);
}

TEST(a_pipeline_ends_when_its_device_is_lost)
{
    blend_job job = {TEAM_PROGRAMS, .width = 1, .in_place = true};
    uint32_t *items = random_items(ROWS, 1);
    ferry_stream *own = ferry_default_stream(devices[0]);
    strict_set_faults((strict_faults){.lose_at_command = 20});
    ferry_pipeline(own, .arrays = {ferry_inout(items, ROWS)}, .chunk = 1000, .work = blend_work, .user = &job);
    assert_int_equal(ferry_wait(own), FERRY_ERR_DEVICE_LOST);
    assert_error(ferry_team_wait(team), FERRY_ERR_DEVICE_LOST, "team member 0");
    strict_set_faults((strict_faults){0});
    free(items);
}

#define on_a_new_team(test) cmocka_unit_test_setup_teardown(test, open_team, close_team)

int main(void)
{
    strict_select("discrete");
    const struct CMUnitTest tests[] = {
        on_a_new_team(a_lost_member_is_named_and_left_out_afterwards),
        on_a_new_team(the_others_finish_the_work_of_members_lost_midway),
        on_a_new_team(work_in_place_is_not_done_twice),
        on_a_new_team(steps_name_the_lost_member_and_go_on_from_a_checkpoint),
        on_a_new_team(a_pipeline_ends_when_its_device_is_lost),
    };
    return RUN_TESTS(tests);
}

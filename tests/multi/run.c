#include "multi/fixture.h"

#include <math.h>
#include <string.h>

enum {
    ROWS = 100003,
    WIDTH = 3,
    CELLS = ROWS * WIDTH
};

TEST(every_run_of_a_job_does_each_row_once)
{
    uint32_t *in = random_items(CELLS, 1);
    for (int run = 0; run < 12; run++) {
        blend_job job = {TEAM_PROGRAMS, .halo = 2, .width = WIDTH};
        uint32_t *out = random_items(CELLS, 2);
        assert_ok(ferry_team_run(team, .arrays = {ferry_in(in, CELLS), ferry_out(out, CELLS)}, .count = ROWS, .halo = 2,
                                 .uneven = run % 4 == 3, .work = blend_work, .user = &job));
        assert_blended(&job, out, in, ROWS);
        assert_int_equal(job.items[0] + job.items[1] + job.items[2], ROWS);
        for (size_t m = 0; m < MEMBERS; m++)
            assert_true(fabs(ferry_team_member(team, m)->share * ROWS - (double)job.items[m]) < 0.5);
        free(out);
    }
    free(in);
}

TEST(fewer_items_than_members_are_all_done)
{
    const uint32_t in[] = {5, 6, 7, 8};
    for (size_t n = 0; n <= 4; n++) {
        for (int run = 0; run < 4; run++) {
            blend_job job = {TEAM_PROGRAMS, .halo = 1, .width = 1};
            uint32_t out[4] = {0};
            assert_ok(ferry_team_run(team, .arrays = {ferry_in(in, n), ferry_out(out, n)}, .halo = 1,
                                     .work = blend_work, .user = &job));
            assert_blended(&job, out, in, n);
        }
    }
}

TEST(given_shares_fix_the_split_and_are_reported)
{
    blend_job job = {TEAM_PROGRAMS, .width = 1, .in_place = true};
    uint32_t *in = random_items(1000, 1);
    uint32_t *out = random_items(1000, 1);
    assert_ok(ferry_team_run(team, .arrays = {ferry_inout(out, 1000)}, .shares = (const double[]){3, 0, 1},
                             .multiple = 100, .work = blend_work, .user = &job));
    assert_blended(&job, out, in, 1000);
    assert_int_equal(job.items[0], 800);
    assert_int_equal(job.items[2], 200);
    const ferry_member *first = ferry_team_member(team, 0);
    const ferry_member *last = ferry_team_member(team, 2);
    assert_true(first->share == 0.8 && ferry_team_member(team, 1)->busy_seconds == 0);
    assert_true(first->waited_seconds == 0 || last->waited_seconds == 0);
    assert_true(fabs(first->busy_seconds + first->waited_seconds - last->busy_seconds - last->waited_seconds) < 1e-9);
    free(in);
    free(out);
}

TEST(a_reduction_covers_every_chunk_of_every_member)
{
    blend_job job = {TEAM_PROGRAMS, .width = 1};
    uint32_t *in = random_items(CELLS, 1);
    for (size_t n = 0; n <= CELLS; n += CELLS) {
        uint32_t sum = 1;
        assert_ok(ferry_team_run(team, .arrays = {ferry_in(in, n)}, .result = &sum, .result_type = FERRY_U32,
                                 .work = sum_work, .user = &job));
        assert_int_equal(sum, sum_in_c(in, n));
    }
    free(in);
}

typedef struct {
    ferry_type type;
    const void *values;
} table;

static ferry_status give_own_value(const ferry_chunk *chunk, void *user)
{
    const table *given = user;
    const size_t bytes = ferry_type_size(given->type);
    return ferry_copy(chunk->stream, chunk->result, (const char *)given->values + chunk->member * bytes, bytes);
}

#define assert_reduces(T, code, operator, expected, ...)                                                         \
    do {                                                                                                         \
        T result = 0;                                                                                            \
        assert_ok(ferry_team_run(team, .count = MEMBERS, .shares = (const double[]){1, 1, 1}, .result = &result, \
                                 .result_type = code, .op = operator, .work = give_own_value,                    \
                                 .user = &(table){code, (const T[]){__VA_ARGS__}}));                             \
        assert_true(result == (expected));                                                                       \
    } while (0)

TEST(reductions_respect_sign_width_and_nan)
{
    assert_reduces(int8_t, FERRY_I8, FERRY_OP_MIN, -3, 5, -3, 100);
    assert_reduces(int8_t, FERRY_I8, FERRY_OP_SUM, -57, 100, 100, -1);
    assert_reduces(int32_t, FERRY_I32, FERRY_OP_MAX, -2, -5, -2, -9);
    assert_reduces(uint64_t, FERRY_U64, FERRY_OP_MAX, UINT64_MAX, 1, UINT64_MAX, 2);
    assert_reduces(uint16_t, FERRY_U16, FERRY_OP_MIN, 7, 65535, 7, 9);
    assert_reduces(float, FERRY_F32, FERRY_OP_MAX, -1.5f, NAN, -1.5f, -2);
    assert_reduces(double, FERRY_F64, FERRY_OP_SUM, 0.875, 0.5, 0.25, 0.125);
}

static ferry_status fail_on_member_one(const ferry_chunk *chunk, void *user)
{
    (void)user;
    return chunk->member == 1 ? ferry_set_error(FERRY_ERR_IO, "no table") : FERRY_OK;
}

static ferry_status use_the_team(const ferry_chunk *chunk, void *user)
{
    return chunk ? ferry_team_wait(user) : FERRY_OK;
}

TEST(a_failure_names_its_member_and_the_team_goes_on)
{
    assert_error(ferry_team_run(team, .count = 1000, .survive_loss = true, .work = fail_on_member_one), FERRY_ERR_IO,
                 "run.c:", "team member 1", ferry_device_describe(devices[1])->name, "no table");
    assert_null(ferry_team_member(team, 1)->loss);
    assert_error(ferry_team_run(team, .count = 1000, .work = use_the_team, .user = team), FERRY_ERR_INVALID,
                 "cannot use a team");
    assert_ok(ferry_team_run(team, .count = 9, .shares = (const double[]){1, 0, 1}, .work = fail_on_member_one));
}

TEST(a_failed_build_is_quoted_from_any_member)
{
    blend_job job = {TEAM_PROGRAMS, .width = 1, .in_place = true};
    job.programs[2] = ferry_build_file(devices[2], "absent.cl", NULL);
    uint32_t items[30] = {0};
    assert_error(ferry_team_run(team, .arrays = {ferry_inout(items, 30)}, .shares = (const double[]){1, 1, 1},
                                .work = blend_work, .user = &job),
                 FERRY_ERR_IO, "team member 2", "absent.cl");
}

static ferry_status launch_answer(const ferry_chunk *chunk, void *user)
{
    ferry_program *const *built = user;
    return ferry_launch(chunk->stream, ferry_kernel_get(built[chunk->member], "answer"), ferry_exactly(1),
                        chunk->result);
}

TEST(a_team_builds_for_every_member_or_for_none)
{
    ferry_program *built[MEMBERS];
    assert_ok(ferry_team_build(team, built, .text = "kernel void answer(global uint *out) { *out = VALUE; }",
                               .options = "-DVALUE=14"));
    uint32_t sum = 0;
    assert_ok(ferry_team_run(team, .count = 3, .shares = (const double[]){1, 1, 1}, .result = &sum,
                             .result_type = FERRY_U32, .work = launch_answer, .user = built));
    assert_int_equal(sum, 42);
    assert_error(ferry_team_build(team, built, .path = "absent.cl"), FERRY_ERR_IO, "team member 0", "absent.cl");
    assert_null(built[2]);
}

TEST(the_work_may_accumulate_into_its_result)
{
    ferry_program *built[MEMBERS];
    assert_ok(ferry_team_build(team, built, .text = "kernel void answer(global uint *out) { *out -= 5; }"));
    for (int round = 0; round < 2; round++) {
        uint32_t result = 0;
        assert_ok(ferry_team_run(team, .count = 3, .shares = (const double[]){1, 1, 1}, .result = &result,
                                 .result_type = FERRY_U32, .op = round ? FERRY_OP_MIN : FERRY_OP_SUM,
                                 .work = launch_answer, .user = built));
        assert_int_equal(result, round ? UINT32_MAX - 5 : (uint32_t)-15);
    }
}

TEST(mistakes_are_refused)
{
    float result = 0;
    assert_error(ferry_team_run(team, .count = 1), FERRY_ERR_INVALID, ".work");
    assert_error(ferry_team_run(team, .count = 1, .work = blend_work, .shares = (const double[]){1, NAN, 1}),
                 FERRY_ERR_INVALID, "member 1's share");
    assert_error(ferry_team_run(team, .count = 1, .work = blend_work, .shares = (const double[]){0, 0, 0}),
                 FERRY_ERR_INVALID, "share is 0");
    assert_error(ferry_team_run(team, .count = 1, .work = blend_work, .result = &result), FERRY_ERR_INVALID,
                 ".result_type");
    assert_not_made(ferry_team_member(team, MEMBERS), FERRY_ERR_INVALID, "no member 3");
    assert_not_made(ferry_team_adopt(devices, 0), FERRY_ERR_INVALID, "at least one");
    assert_not_made(ferry_team_open("0++0"), FERRY_ERR_INVALID, "empty selector");
    assert_error(ferry_team_close(ferry_team_open("0+no such card")), FERRY_ERR_NO_DEVICE, "no such card");
}

TEST(selectors_open_a_member_each)
{
    ferry_team *pair = ferry_team_open("0+0");
    assert_int_equal(ferry_team_size(pair), 2);
    assert_ok(ferry_team_close(pair));
    ferry_team *all = ferry_team_open(NULL);
    assert_ptr_equal(ferry_device_describe(ferry_team_member(all, 0)->device)->index,
                     ferry_device_describe(devices[0])->index);
    assert_ok(ferry_team_close(all));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_run_of_a_job_does_each_row_once),
        cmocka_unit_test(fewer_items_than_members_are_all_done),
        cmocka_unit_test(given_shares_fix_the_split_and_are_reported),
        cmocka_unit_test(a_reduction_covers_every_chunk_of_every_member),
        cmocka_unit_test(reductions_respect_sign_width_and_nan),
        cmocka_unit_test(a_failure_names_its_member_and_the_team_goes_on),
        cmocka_unit_test(a_failed_build_is_quoted_from_any_member),
        cmocka_unit_test(a_team_builds_for_every_member_or_for_none),
        cmocka_unit_test(the_work_may_accumulate_into_its_result),
        cmocka_unit_test(mistakes_are_refused),
        cmocka_unit_test(selectors_open_a_member_each),
    };
    return cmocka_run_group_tests(tests, open_team, close_team) != 0;
}

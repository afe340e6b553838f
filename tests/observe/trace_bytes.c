/* The trace reader, on bytes that are whole, cut, damaged and many. */
#include "base/text.h"
#include "cli/page.h"
#include "support/testing.h"

#include <stdlib.h>
#include <string.h>

#define HEAD(version) \
    "{\"traceEvents\":[\n{\"ph\":\"M\",\"name\":\"ferry_trace\",\"pid\":1,\"args\":{\"version\":" #version "}}"
#define SLICE(rest) ",\n{\"ph\":\"X\",\"pid\":2,\"tid\":3,\"name\":\"k\",\"cat\":\"kernel\"," rest "}"
#define GOOD SLICE("\"ts\":1.5,\"dur\":2e1,\"args\":{\"site\":\"\\u0000\\u003c/script>\\\"<\"}")
#define PROFILE(launches) ",\n{\"ph\":\"i\",\"pid\":2,\"cat\":\"profile\",\"args\":{\"launches\":" #launches "}}"
#define END "\n]}\n"

static const char sample[] =
    HEAD(1) GOOD PROFILE(1) GOOD ",\n{\"ph\":\"C\",\"pid\":2,\"ts\":1,\"args\":{\"device\":8}}" PROFILE(2) END;

static trace_digest *read_whole(const char *json)
{
    trace_digest *digest = NULL;
    assert_ok(trace_read(json, strlen(json), &digest));
    return digest;
}

TEST(a_trace_gives_its_slices_and_its_last_profile)
{
    trace_digest *digest = read_whole(sample);
    assert_int_equal(digest->slice_count, 2);
    assert_true(digest->slices[1].start == 1.5 && digest->slices[1].end == 21.5);
    assert_int_equal(digest->sample_count, 1);
    assert_true(json_number_value(json_object_get(digest->processes[0].profile, "launches")) == 2);
    assert_false(digest->is_cut_short || digest->damaged_count > 0);
    trace_digest_free(digest);
}

TEST(what_is_no_trace_or_a_newer_one_is_refused)
{
    static const char *const others[] = {"", "[]", "{}", "{\"traceEvents\":[]}", "{\"traceEvents\":7}", "\x89PNG"};
    trace_digest *digest = NULL;
    for (size_t i = 0; i < COUNT_OF(others); i++)
        assert_error(trace_read(others[i], strlen(others[i]), &digest), FERRY_ERR_INVALID, "FERRY_TRACE");
    assert_error(trace_read(HEAD(2) END, strlen(HEAD(2) END), &digest), FERRY_ERR_UNSUPPORTED, "version 2");
    assert_null(digest);
}

TEST(a_byte_order_mark_is_skipped_or_names_the_encoding)
{
    trace_digest *digest = read_whole("\xEF\xBB\xBF" HEAD(1) GOOD END);
    assert_int_equal(digest->slice_count, 1);
    trace_digest_free(digest);
    assert_error(trace_read("\xFF\xFE{", 4, &digest), FERRY_ERR_INVALID, "UTF-16");
}

TEST(reading_goes_on_after_a_damaged_event)
{
    static const char *const damage[] = {
        SLICE("\"ts\":-1,\"dur\":1"),
        SLICE("\"ts\":1e999,\"dur\":1"),
        SLICE("\"ts\":\"1\",\"dur\":1"),
        SLICE("\"ts\":01"),
        SLICE("\"ts\":1,\"dur\":1,\"args\":\"\xFF\""),
        ",\n{\"ph\":\"X\"",
        ",\n{\"ph\":\"X",
        ",\n{\"a\":\"\\q\"}",
        ",\n]",
        ",\n7",
        ",\n{}",
    };
    for (size_t i = 0; i < COUNT_OF(damage); i++) {
        text json = {0};
        text_format(&json, "%s%s%s", HEAD(1) GOOD, damage[i], GOOD END);
        trace_digest *digest = read_whole(text_view(&json));
        assert_int_equal(digest->slice_count, 2);
        assert_int_equal(digest->damaged_count, 1);
        assert_false(digest->is_cut_short);
        trace_digest_free(digest);
        text_free(&json);
    }
}

/* Whatever was read, the page's data is valid JSON that cannot end its script. */
static void check_page(const trace_digest *digest)
{
    text page = {0};
    page_write(&page, digest, "</script>\xFF");
    assert_false(page.failed);
    const char *start = strstr(page.characters, "{\"title\"");
    json_t *data = json_loadb(start, strcspn(start, "<"), JSON_ALLOW_NUL, NULL);
    assert_string_equal(json_string_value(json_object_get(data, "title")), "</script>\xEF\xBF\xBD");
    assert_int_equal(json_array_size(json_object_get(data, "slices")), digest->slice_count);
    json_decref(data);
    text_free(&page);
}

TEST(every_cut_and_many_changes_are_survived)
{
    const size_t whole = strlen(sample);
    uint64_t seed = 1;
    for (size_t round = 1; round < whole + 500; round++) {
        const size_t size = round < whole ? round : whole;
        char *bytes = malloc(size);
        assert_non_null(bytes);
        memcpy(bytes, sample, size);
        static const char marks[] = "{}[]\",:\\\n<e-0\xE2";
        for (int i = 0; i < 3 && round >= whole; i++)
            bytes[next_random(&seed) % size] = marks[next_random(&seed) % sizeof marks];

        trace_digest *digest = NULL;
        const ferry_status status = trace_read(bytes, size, &digest);
        if (round >= strlen(HEAD(1)) && round < whole - 1)
            assert_true(status == FERRY_OK && digest->is_cut_short);
        if (status == FERRY_OK)
            check_page(digest);
        trace_digest_free(digest);
        free(bytes);
    }
}

TEST(a_large_trace_is_merged_and_loses_no_time)
{
    const size_t count = 3 * (size_t)DIGEST_MAX_SLICES;
    text json = {0};
    text_add(&json, HEAD(1) SLICE("\"ts\":0,\"dur\":1000000"));
    for (size_t i = 0; i < count; i++)
        text_format(&json, SLICE("\"ts\":%zu,\"dur\":2"), 1000000 + 5 * i);
    for (size_t i = 0; i < 3 * (size_t)DIGEST_MAX_SAMPLES; i++)
        text_format(&json, ",\n{\"ph\":\"C\",\"pid\":2,\"ts\":%zu}", i);
    for (size_t i = 0; i < DIGEST_MAX_TRACKS; i++)
        text_format(&json, ",\n{\"ph\":\"M\",\"name\":\"thread_name\",\"pid\":9,\"tid\":%zu,\"args\":{\"name\":\"\"}}",
                    i);
    text_add(&json, END);

    trace_digest *digest = read_whole(text_view(&json));
    size_t counted = 0;
    double busy = 0;
    for (size_t i = 0; i < digest->slice_count; i++) {
        counted += digest->slices[i].count;
        busy += digest->slices[i].busy;
    }
    assert_int_equal(counted, count + 1);
    assert_true(busy == 1000000 + 2 * (double)count);
    assert_int_equal(digest->slices[0].count, 1);
    assert_int_equal(digest->sample_count, 3 * DIGEST_MAX_SAMPLES / 4);
    assert_int_equal(digest->left_out_count, 1);
    trace_digest_free(digest);
    text_free(&json);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_trace_gives_its_slices_and_its_last_profile),
        cmocka_unit_test(what_is_no_trace_or_a_newer_one_is_refused),
        cmocka_unit_test(a_byte_order_mark_is_skipped_or_names_the_encoding),
        cmocka_unit_test(reading_goes_on_after_a_damaged_event),
        cmocka_unit_test(every_cut_and_many_changes_are_survived),
        cmocka_unit_test(a_large_trace_is_merged_and_loses_no_time),
    };
    return RUN_TESTS(tests);
}

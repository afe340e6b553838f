/* What os/files.h and os/output.h promise on every system. */
#include "os/files.h"
#include "os/output.h"
#include "support/scratch.h"
#include "support/testing.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* No single code page of Windows holds these, and the last takes two units of UTF-16. */
#define FOREIGN "gr\xC3\xBC\xC3\x9F \xE6\xA0\xB8 \xF0\x9F\x9A\xA2"

static os_file_identity assert_holds(const char *path, const char *expected)
{
    os_file_contents contents;
    assert_int_equal(os_read_file(path, 100, &contents), 0);
    assert_int_equal(contents.count, strlen(expected));
    assert_string_equal(contents.bytes, expected);
    free(contents.bytes);
    return contents.identity;
}

TEST(a_file_is_read_byte_for_byte_and_known_by_any_path)
{
    const char *bytes = "a\r\nb\n\x1A after the old end of file";
    write_text(FOREIGN "/a", bytes);
    write_text("b", bytes);
    const os_file_identity first = assert_holds(FOREIGN "/a", bytes);
    assert_int_equal(assert_holds("./" FOREIGN "/../" FOREIGN "/a", bytes).number, first.number);
    assert_int_not_equal(assert_holds("b", bytes).number, first.number);
}

TEST(each_failure_to_read_has_its_own_reason)
{
    write_text("folder/file", "12345");
    os_file_contents contents;
    assert_int_equal(os_read_file("folder/none", 9, &contents), OS_FILE_MISSING);
    assert_int_equal(os_read_file("folder/file/none", 9, &contents), OS_FILE_MISSING);
    assert_int_equal(os_read_file("folder", 9, &contents), OS_FILE_IS_FOLDER);
    assert_int_equal(os_read_file("folder/file", 4, &contents), OS_FILE_TOO_LARGE);

    os_folder folder;
    const os_file_error error = os_folder_open_private("folder/file", &folder);
    assert_true(error > 0 && strlen(os_file_reason(error).text) > 5);
}

static void note_item(const os_folder_item *item, void *seen)
{
    assert_string_equal(item->name, FOREIGN);
    assert_int_equal(item->bytes, 3);
    ++*(int *)seen;
}

TEST(a_private_folder_is_made_at_any_depth_and_keeps_foreign_names)
{
    char path[400];
    snprintf(path, sizeof path, FOREIGN "/%0150d/%0150d", 1, 2);
    os_folder folder;
    assert_int_equal(os_folder_open_private(path, &folder), 0);
    assert_int_equal(os_folder_check_writable(folder), 0);
    assert_int_equal(os_folder_replace(folder, FOREIGN, "old one", 7), 0);
    assert_int_equal(os_folder_replace(folder, FOREIGN, "new", 3), 0);

    os_file_contents contents;
    assert_int_equal(os_folder_read(folder, FOREIGN, 9, &contents), 0);
    assert_string_equal(contents.bytes, "new");
    free(contents.bytes);
    int seen = 0;
    os_folder_list(folder, note_item, &seen);
    assert_int_equal(seen, 1);
    os_folder_remove(folder, FOREIGN);
    assert_int_equal(os_folder_read(folder, FOREIGN, 9, &contents), OS_FILE_MISSING);
    os_folder_close(folder);
}

TEST(an_output_has_one_claimant_and_can_be_read_meanwhile)
{
    os_output first;
    os_output second;
    assert_int_equal(os_output_open(FOREIGN, &first), 0);
    assert_true(os_output_claim(first));
    assert_int_equal(os_output_write(first, 0, "123456", 6), 0);
    assert_int_equal(os_output_write(first, 1, "\n", 1), 0);
    assert_int_equal(os_output_cut(first, 4), 0);
    assert_holds(FOREIGN, "1\n34");

    assert_int_equal(os_output_open(FOREIGN, &second), 0);
    assert_int_equal(second.bytes, 4);
    assert_false(os_output_claim(second));
    os_output_close(first);
    assert_true(os_output_claim(second));
    os_output_close(second);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        scratch_test(a_file_is_read_byte_for_byte_and_known_by_any_path),
        scratch_test(each_failure_to_read_has_its_own_reason),
        scratch_test(a_private_folder_is_made_at_any_depth_and_keeps_foreign_names),
        scratch_test(an_output_has_one_claimant_and_can_be_read_meanwhile),
    };
    return RUN_TESTS(tests);
}

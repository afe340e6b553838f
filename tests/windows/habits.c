/* Where Windows differs: paths, rights, the size of a long, exceptions. */
#include "cache/cache.h"
#include "managed/fixture.h"
#include "os/files.h"
#include "os/process.h"
#include "os/thread.h"
#include "program/reading.h"
#include "support/child.h"
#include "support/scratch.h"

#include <signal.h>
#include <stdio.h>
#include <stdlib.h>

#define WIN32_LEAN_AND_MEAN
#include <windows.h>

#include <sddl.h>

TEST(paths_may_have_backslashes_and_drives)
{
    char here[MAX_PATH];
    char words[3 * MAX_PATH];
    assert_true(GetCurrentDirectoryA(sizeof here, here));
    write_text("new/a.h", "#define A 1\n");
    write_text("rooted.h", "#define B 2\n");
    write_text("tools/new/c.h", "#define C 4\n");
    snprintf(words, sizeof words, "#include \"a.h\"\n#include \"%s\\rooted.h\"\n#include <c.h>\n" SHOW("A + B + C"),
             here);
    write_text("new/main.cl", words);
    snprintf(words, sizeof words, "%s\\new\\main.cl", here);
    assert_int_equal(shown_by(ferry_build_file(device, words, "-I tools\\new")), 7);
    snprintf(words, sizeof words, "-I \"%s\\tools\\new\"", here);
    assert_int_equal(shown_by(ferry_build_file(device, "new\\main.cl", words)), 7);

    write_text("new/a.h", "\nmistake\n");
    assert_not_made(ferry_build_file(device, "new\\main.cl", words), FERRY_ERR_BUILD, "new\\a.h:2");
}

TEST(a_path_that_is_not_utf8_is_refused)
{
    os_file_contents contents;
    const os_file_error error = os_read_file("caf\xE9.cl", SIZE_MAX, &contents);
    assert_non_null(strstr(os_file_reason(error).text, "not UTF-8"));
}

TEST(variables_are_read_as_utf8_and_the_cache_is_local)
{
    wchar_t earlier[MAX_PATH] = L"";
    GetEnvironmentVariableW(L"LOCALAPPDATA", earlier, MAX_PATH);
    SetEnvironmentVariableW(L"LOCALAPPDATA", L"C:\\\u6838");
    disk_cache cache;
    assert_ok(cache_open(&cache, NULL));
    assert_string_equal(cache.path, "C:\\\xE6\xA0\xB8\\ferry");
    cache_close(&cache);
    SetEnvironmentVariableW(L"LOCALAPPDATA", L"");
    assert_null(os_variable("LOCALAPPDATA"));
    SetEnvironmentVariableW(L"LOCALAPPDATA", earlier);
}

static void give_rights(const char *path, const char *rights)
{
    PSECURITY_DESCRIPTOR parsed = NULL;
    assert_true(ConvertStringSecurityDescriptorToSecurityDescriptorA(rights, SDDL_REVISION_1, &parsed, NULL));
    const bool is_set = SetFileSecurityA(path, DACL_SECURITY_INFORMATION, parsed);
    LocalFree(parsed);
    assert_true(is_set);
}

TEST(what_everyone_may_write_is_not_trusted)
{
    os_folder folder;
    os_file_contents contents;
    assert_int_equal(os_folder_open_private("cache", &folder), 0);
    assert_int_equal(os_folder_replace(folder, "entry", "1", 1), 0);
    give_rights("cache/entry", "D:(A;;FA;;;WD)");
    assert_int_equal(os_folder_read(folder, "entry", 9, &contents), OS_FILE_NOT_PRIVATE);
    os_folder_close(folder);

    give_rights("cache", "D:(A;;FA;;;WD)");
    assert_int_equal(os_folder_open_private("cache", &folder), OS_FILE_NOT_PRIVATE);
    give_rights("cache", "D:(A;;FA;;;BA)(A;;FRFX;;;WD)");
    assert_int_equal(os_folder_open_private("cache", &folder), 0);
    os_folder_close(folder);
}

TEST(a_folder_in_use_cannot_be_swapped_for_another)
{
    os_folder folder;
    assert_int_equal(os_folder_open_private("cache", &folder), 0);
    assert_false(MoveFileA("cache", "other"));
    os_folder_close(folder);
    assert_true(MoveFileA("cache", "other"));
}

TEST(a_long_is_an_int_to_a_kernel)
{
    ferry_program *program = ferry_build_text(device,
                                              "kernel void narrow(global int *out, int x) { *out = x; }"
                                              "kernel void wide(global long *out, long x, ulong y) { *out = x + y; }",
                                              NULL);
    ferry_kernel *wide = ferry_kernel_get(program, "wide");
    long narrow = 0;
    int64_t sum = 0;
    ferry_launch(stream, ferry_kernel_get(program, "narrow"), ferry_exactly(1), ferry_out(&narrow, 1), -7L);
    ferry_launch(stream, wide, ferry_exactly(1), ferry_out(&sum, 1), -7L, (size_t)1 << 40);
    assert_ok(ferry_wait(stream));
    assert_true(narrow == -7 && sum == ((int64_t)1 << 40) - 7);
    long two[2];
    assert_refused(stream, ferry_launch(stream, wide, ferry_exactly(1), ferry_out(two, 2), 0, 0), FERRY_ERR_INVALID,
                   "long");
}

TEST(messages_take_the_formats_of_c99)
{
    assert_error(ferry_set_error(FERRY_ERR_USER, "%zu %lld %g %td", (size_t)1 << 40, -(1LL << 40), 1e-7, (ptrdiff_t)-3),
                 FERRY_ERR_USER, "1099511627776 -1099511627776 1e-07 -3");
}

enum {
    TOUCHERS = 8,
    RANGES = 32
};

static atomic_size_t lanes_taken;

/* The threads share every page range, and write them in different orders. */
static void write_own_lane(void *values)
{
    const size_t lane = lanes_taken++ % TOUCHERS;
    for (size_t visit = 0; visit < RANGES; visit++) {
        uint32_t *range = (uint32_t *)values + (visit * (2 * lane + 1) % RANGES) * WORDS;
        for (size_t i = lane; i < WORDS; i += TOUCHERS)
            range[i] += 10;
    }
}

/* When it compiles, pocl sets a handler over Wine's that takes one fault and then puts Wine's back. A second fault in
 * between would end the process. */
static void fault_alone(const fixture *on)
{
    uint32_t *values = managed_ranges(on, RANGES);
    add_to_ranges(on, values, 0, RANGES);
    assert_ok(ferry_device_wait(on->device));
    assert_counts_from(values, RANGES * WORDS, 1);
    assert_ok(ferry_free(values));
}

TEST(many_threads_fault_at_once)
{
    const fixture on = fixture_with_budget(0);
    fault_alone(&on);
    uint32_t *values = managed_ranges(&on, RANGES);
    for (int round = 0; round < 5; round++) {
        os_thread threads[TOUCHERS];
        add_to_ranges(&on, values, 0, RANGES);
        for (size_t i = 0; i < TOUCHERS; i++)
            assert_true(os_thread_start(&threads[i], "test", write_own_lane, values));
        for (size_t i = 0; i < TOUCHERS; i++)
            os_thread_join(&threads[i]);
    }
    assert_counts_from(values, RANGES * WORDS, 55);
    assert_ok(ferry_close(on.device));
}

static LONG WINAPI report_crash(EXCEPTION_POINTERS *exception)
{
    printf("the program saw %lX\n", exception->ExceptionRecord->ExceptionCode);
    fflush(stdout);
    return EXCEPTION_EXECUTE_HANDLER;
}

static int access_then_access_freed(void)
{
    SetUnhandledExceptionFilter(report_crash);
    const fixture on = fixture_with_budget(0);
    volatile uint32_t *values = managed_ranges(&on, 1);
    add_to_ranges(&on, (uint32_t *)values, 0, 1);
    SetLastError(1234);
    const uint32_t value = values[5];
    printf("read %u, error %lu\n", value, GetLastError());
    ferry_free((uint32_t *)values);
    return (int)values[5];
}

TEST(the_program_sees_only_the_faults_that_are_not_ferrys)
{
    const child_result child = run_in_child(access_then_access_freed);
    assert_string_equal(child.output, "read 6, error 1234\nthe program saw C0000005\n");
    assert_int_equal(child.signal, SIGSEGV);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        scratch_test(paths_may_have_backslashes_and_drives),
        cmocka_unit_test(a_path_that_is_not_utf8_is_refused),
        scratch_test(variables_are_read_as_utf8_and_the_cache_is_local),
        scratch_test(what_everyone_may_write_is_not_trusted),
        scratch_test(a_folder_in_use_cannot_be_swapped_for_another),
        cmocka_unit_test(a_long_is_an_int_to_a_kernel),
        cmocka_unit_test(messages_take_the_formats_of_c99),
        cmocka_unit_test(many_threads_fault_at_once),
        cmocka_unit_test(the_program_sees_only_the_faults_that_are_not_ferrys),
    };
    return RUN_DEVICE_TESTS(tests);
}

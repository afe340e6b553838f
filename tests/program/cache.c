/* The cache as a store of entries. */
#include "cache/cache.h"
#include "support/scratch.h"
#include "support/testing.h"

#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

static char folder[] = "deep/cache";
static disk_cache cache = {.path = folder, .limit = (size_t)3 * CACHE_LEAST_CHARGE};

static cache_key key_of(const char *name)
{
    return (cache_key){strcmp(name, "value") == 0 ? SECTION_VALUES : SECTION_PROGRAMS, hash_of(name, strlen(name))};
}

static void put(const char *name, const char *contents)
{
    const cache_key key = key_of(name);
    cache_write(&cache, &key, (byte_span){contents, strlen(contents)});
}

static bool has(const char *name, const char *expected)
{
    const cache_key key = key_of(name);
    text contents = {0};
    const bool found = cache_read(&cache, &key, &contents) && strcmp(text_view(&contents), expected) == 0;
    text_free(&contents);
    return found;
}

static const char *path_of(const char *name, const char *ending)
{
    static char path[256];
    const cache_key key = key_of(name);
    snprintf(path, sizeof path, "%s/%s%s.ferry%s", folder, hash_in_hex(&key.hash).digits,
             key.section == SECTION_VALUES ? ".value" : "", ending);
    return path;
}

static void make_old(const char *path, time_t seconds)
{
    const struct timespec then = {.tv_sec = time(NULL) - seconds};
    assert_int_equal(utimensat(AT_FDCWD, path, (struct timespec[]){then, then}, 0), 0);
}

static void check_place(const char *setting, const char *expected)
{
    disk_cache opened;
    assert_ok(cache_open(&opened, setting));
    assert_string_equal(opened.path ? opened.path : "none", expected);
    cache_close(&opened);
}

TEST(the_folder_follows_the_setting_then_xdg_then_home)
{
    setenv("XDG_CACHE_HOME", "/xdg", 1);
    setenv("HOME", "/home/me", 1);
    check_place("mine", "mine");
    check_place("off", "none");
    check_place(NULL, "/xdg/ferry");
    setenv("XDG_CACHE_HOME", "relative", 1);
    check_place(NULL, "/home/me/.cache/ferry");
    unsetenv("HOME");
    check_place(NULL, "none");
}

TEST(any_change_to_an_entry_is_noticed)
{
    const digest key = key_of("a").hash;
    const digest other = key_of("b").hash;
    text entry = {0};
    cache_entry_format(&entry, &key, (byte_span){"contents", 8});
    byte_span contents;
    assert_true(cache_entry_parse((byte_span){entry.characters, entry.length}, &key, &contents));
    assert_memory_equal(contents.bytes, "contents", 8);
    assert_false(cache_entry_parse((byte_span){entry.characters, entry.length}, &other, &contents));
    assert_false(cache_entry_parse((byte_span){entry.characters, entry.length + 1}, &key, &contents));
    for (size_t i = 0; i < entry.length; i++) {
        assert_false(cache_entry_parse((byte_span){entry.characters, i}, &key, &contents));
        entry.characters[i] ^= 0x10;
        assert_false(cache_entry_parse((byte_span){entry.characters, entry.length}, &key, &contents));
        entry.characters[i] ^= 0x10;
    }
    text_free(&entry);
}

TEST(the_least_recently_used_entry_and_orphans_go_and_other_files_stay)
{
    put("a", "1");
    put("b", "2");
    put("c", "3");
    make_old(path_of("a", ""), 300);
    make_old(path_of("b", ""), 200);
    make_old(path_of("c", ""), 100);
    write_text(path_of("a", ".unfinished-old"), "");
    make_old(path_of("a", ".unfinished-old"), 3600);
    write_text(path_of("a", ".unfinished-new"), "");
    write_text("deep/cache/thesis.ferry", "");
    make_old("deep/cache/thesis.ferry", 3600);

    assert_true(has("a", "1"));
    put("d", "4");
    assert_false(has("b", "2"));
    assert_true(has("a", "1") && has("c", "3") && has("d", "4"));
    assert_int_not_equal(access(path_of("a", ".unfinished-old"), F_OK), 0);
    assert_int_equal(access(path_of("a", ".unfinished-new"), F_OK), 0);
    assert_int_equal(access("deep/cache/thesis.ferry", F_OK), 0);
}

TEST(programs_do_not_push_out_a_remembered_value)
{
    put("value", "tuned");
    make_old(path_of("value", ""), 300);
    for (char name[] = "a"; *name < 'f'; ++*name)
        put(name, "program");
    assert_true(has("value", "tuned"));
}

static int format_byte(const char *name, int new_value)
{
    FILE *file = fopen(path_of(name, ""), "r+b");
    assert_non_null(file);
    assert_int_equal(fseek(file, 8 + (long)strlen("ferry cache entry"), SEEK_SET), 0);
    const int value = new_value ? fputc(new_value, file) : fgetc(file);
    assert_int_equal(fclose(file), 0);
    return value;
}

TEST(an_entry_of_a_newer_format_is_neither_read_nor_replaced_nor_evicted)
{
    put("a", "1");
    assert_int_equal(format_byte("a", 0), CACHE_FORMAT);
    format_byte("a", CACHE_FORMAT + 1);
    assert_false(has("a", "1"));
    put("a", "2");
    make_old(path_of("a", ""), 300);
    for (char name[] = "b"; *name < 'f'; ++*name)
        put(name, "program");
    format_byte("a", CACHE_FORMAT);
    assert_true(has("a", "1"));
}

TEST(what_others_could_have_written_is_not_trusted)
{
    put("a", "1");
    struct stat facts;
    assert_int_equal(stat(folder, &facts), 0);
    assert_int_equal(facts.st_mode & 0777, 0700);

    assert_int_equal(chmod(folder, 0770), 0);
    assert_false(has("a", "1"));
    put("b", "2");
    assert_int_equal(chmod(folder, 0755), 0);
    assert_true(has("a", "1"));
    assert_false(has("b", "2"));

    assert_int_equal(chmod(path_of("a", ""), 0606), 0);
    assert_false(has("a", "1"));
    put("a", "1");
    assert_true(has("a", "1"));
    if (chown(folder, geteuid() + 1, (gid_t)-1) == 0) /* only root can give a folder away */
        assert_false(has("a", "1"));
}

TEST(an_entry_that_is_no_file_is_replaced_without_waiting)
{
    assert_true(cache_is_usable(&cache));
    assert_int_equal(mkfifo(path_of("a", ""), 0600), 0);
    assert_false(has("a", ""));
    put("a", "1");
    assert_true(has("a", "1"));
}

TEST(a_write_that_does_not_fit_keeps_the_old_entry)
{
    put("a", "1");
    struct rlimit before;
    assert_int_equal(getrlimit(RLIMIT_FSIZE, &before), 0);
    assert_int_equal(setrlimit(RLIMIT_FSIZE, &(struct rlimit){16, before.rlim_max}), 0);
    put("a", "2");
    assert_int_equal(setrlimit(RLIMIT_FSIZE, &before), 0);
    assert_true(has("a", "1"));
}

TEST(readers_see_whole_entries_while_writers_race_and_are_killed)
{
    static char contents[50000];
    memset(contents, 'x', sizeof contents - 1);
    put("a", contents);
    pid_t writers[4];
    for (size_t i = 0; i < 4; i++) {
        writers[i] = fork();
        assert_true(writers[i] >= 0);
        if (writers[i] == 0) {
            for (alarm(20);;)
                put("a", contents);
        }
    }
    size_t whole = 0;
    for (size_t i = 0; i < 4; i++) {
        for (size_t read = 0; read < 200; read++)
            whole += has("a", contents);
        kill(writers[i], SIGKILL);
        waitpid(writers[i], NULL, 0);
    }
    assert_int_equal(whole, 800);
    put("a", "after");
    assert_true(has("a", "after"));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        scratch_test(the_folder_follows_the_setting_then_xdg_then_home),
        scratch_test(any_change_to_an_entry_is_noticed),
        scratch_test(the_least_recently_used_entry_and_orphans_go_and_other_files_stay),
        scratch_test(programs_do_not_push_out_a_remembered_value),
        scratch_test(an_entry_of_a_newer_format_is_neither_read_nor_replaced_nor_evicted),
        scratch_test(what_others_could_have_written_is_not_trusted),
        scratch_test(an_entry_that_is_no_file_is_replaced_without_waiting),
        scratch_test(a_write_that_does_not_fit_keeps_the_old_entry),
        scratch_test(readers_see_whole_entries_while_writers_race_and_are_killed),
    };
    return RUN_TESTS(tests);
}

#include "os/paths.h"
#include "program/reading.h"
#include "support/scratch.h"

#include <stdio.h>
#include <string.h>
#include <unistd.h>

static ferry_program *build(const char *source)
{
    write_text("main.cl", source);
    return ferry_build_file(device, "main.cl", NULL);
}

TEST(an_include_is_found_beside_its_includer_then_in_the_folders)
{
    write_text("my kernels/main.cl", "#include \"deep/a.h\"\n#include <c.h>\n#include \"d.h\"\n" SHOW("A + B + C + D"));
    write_text("my kernels/deep/a.h", "#define A 1\n#include \"b.h\"\n");
    write_text("my kernels/deep/b.h", "#define B 2\n");
    write_text("b.h", "#error not the working directory\n");
    write_text("first dir/b.h", "#error not a folder before the neighbour\n");
    write_text("first dir/c.h", "#define C 4\n");
    write_text("second dir/c.h", "#error not the second folder\n");
    write_text("second dir/d.h", "#define D 8\n");
    const char *options = os_backslash_separates ? "-I 'first dir' -I\"second dir\"" : "-I 'first dir' -Isecond\\ dir";
    assert_int_equal(shown_by(ferry_build_file(device, "my kernels/main.cl", options)), 15);
}

TEST(includes_resolve_when_the_program_runs_from_another_folder)
{
    write_text("my kernels/main.cl", "#include \"a.h\"\n" SHOW("A"));
    write_text("my kernels/a.h", "#define A 3\n");
    write_text("elsewhere/a.h", "#error not the working directory\n");
    assert_int_equal(chdir("elsewhere"), 0);
    assert_int_equal(shown_by(ferry_build_file(device, "../my kernels/main.cl", NULL)), 3);
}

TEST(files_saved_on_windows_give_the_same_result_and_lines)
{
    write_text("a.h", "\xEF\xBB\xBF#define A \\\r\n 10\r\n#define B 20 // no newline follows");
    assert_int_equal(shown_by(build("\xEF\xBB\xBF#include \"a.h\"\r\n\r\n" SHOW("A + B + __LINE__"))), 33);
}

TEST(headers_in_memory_come_before_the_disk_and_find_each_other)
{
    write_text("lib/a.h", "#error not the disk\n");
    write_text("disk.h", "#define C 4\n");
    const ferry_header headers[] = {
        {"lib/a.h", "#include \"../top.h\"\n#include \"b.h\""}, {"lib/b.h", "#define B 2"}, {"top.h", "#define A 1"}};
    const char *source = "#include \"lib/a.h\"\n#include \"disk.h\"\n#include <ferry/probe.cl>\n"
                         "#ifdef FERRY_PROBE\n" SHOW("A + B + C") "\n#endif";
    assert_int_equal(shown_by(ferry_build(device, .text = source, .headers = headers, .header_count = 3)), 7);
}

TEST(macros_in_options_may_hold_spaces_and_quotes)
{
    const char *options = "-D 'SUM=(1 + 2)' -DWORD='\"a b\"' -DON -DOFF -UOFF \"-DTWICE(x)=(2 * x)\" -cl-mad-enable";
    const char *source = "#ifndef OFF\n" SHOW("TWICE(SUM) + sizeof WORD + ON") "\n#endif";
    assert_int_equal(shown_by(ferry_build_text(device, source, options)), 11);
}

TEST(bad_options_are_refused)
{
    assert_not_made(ferry_build_text(device, "", "-I 'open"), FERRY_ERR_INVALID, "quote");
    assert_not_made(ferry_build_text(device, "", "-I"), FERRY_ERR_INVALID, "-I needs a folder");
    assert_not_made(ferry_build_text(device, "", "-D=3"), FERRY_ERR_INVALID, "not a macro");
    assert_not_made(ferry_build_text(device, "", "'-DA=1\n#include \"x\"'"), FERRY_ERR_INVALID, "not a macro");
    assert_not_made(ferry_build_text(device, "", "-DA=/*"), FERRY_ERR_INVALID, "not a macro");
    assert_not_made(ferry_build_text(device, "", "'-DA=\\'"), FERRY_ERR_INVALID, "not a macro");
    assert_not_made(ferry_build_text(device, "", "-include x.h"), FERRY_ERR_INVALID, "Use -I and #include");
    assert_null(ferry_build_text(device, SHOW("1"), "-cl-no-such-option"));
    assert_contains(ferry_last_error(), "no-such-option");
}

#ifdef _WIN32
#define ODD_NAME "b'.h"
#else
#define ODD_NAME "b*.h"
#endif

TEST(only_real_directives_include)
{
    write_text("a.h", "#define A 1 \\");
    write_text(ODD_NAME, "#define B 2 // no last newline");
    write_text("c.h", "#define C 4\n");
    assert_int_equal(shown_by(build("// #include \"no.h\" \\\n#include \"no.h\"\n"
                                    "/*\n#include \"no.h\"\n*/ # /* c */ inc\\\nlude \\ \n \"a.h\" /* two\nlines */\n"
                                    "constant char s[] = \"/* \\\n#include <no.h>\";\n"
                                    "#include <.//" ODD_NAME ">\n%:include \"c.h\"\n"
                                    "#if 0\nit's prose\n#endif\n" SHOW("A + B + C"))),
                     7);
}

TEST(guards_and_pragma_once_hold_through_cycles_and_other_paths)
{
    write_text("a.h", "// a\n#ifndef A_H\n#define A_H\n#include \"b.h\"\nenum { A = 1 };\n#endif\n");
    write_text("b.h", "#if !defined(B_H)\n#define B_H\n#include \"a.h\"\nenum { B = 2 };\n#endif\n");
    write_text("c.h", "#pragma once\n#include \"sub/d.h\"\nenum { C = 4 };\n");
    write_text("sub/d.h", "#pragma once\n#include \"../c.h\"\nenum { D = 8 };\n");
    assert_int_equal(symlink("c.h", "link.h"), 0);
    assert_int_equal(shown_by(build("#if 0\n#include \"a.h\"\n#include \"c.h\"\n#endif\n"
                                    "#if 1\n#include \"b.h\"\n#include \"link.h\"\n#endif\n"
                                    "#include \"a.h\"\n#include \"b.h\"\n#include \"c.h\"\n#include \"sub/d.h\"\n" SHOW(
                                        "A + B + C + D"))),
                     15);
}

TEST(a_header_may_be_included_again_on_purpose)
{
    write_text("term.h", "+ 1\n");
    write_text("guarded.h", "#ifndef G\n#define G\n+ 10\n#endif\n");
    write_text("self.h", "#ifndef AGAIN\n#define AGAIN\n#include \"self.h\"\n#else\n+ 20\n#endif\n");
    write_text("shut.h", "#ifndef SHUT\n#define SHUT\n#include \"inner.h\"\n#endif\n");
    write_text("inner.h", "#pragma once\n+ 5\n");
    assert_int_equal(shown_by(build("#define SHUT\nenum { N = 0\n#include \"term.h\"\n#include \"term.h\"\n"
                                    "#include \"guarded.h\"\n#undef G\n#include \"guarded.h\"\n#include \"self.h\"\n"
                                    "#include \"shut.h\"\n#include \"inner.h\"\n};\n" SHOW("N"))),
                     47);
    assert_int_equal(shown_by(build("#pragma push_macro(\"G\")\nenum { N = 0\n#include \"guarded.h\"\n"
                                    "#pragma pop_macro(\"G\")\n#include \"guarded.h\"\n};\n" SHOW("N"))),
                     20);
}

/* Each of the headers includes the next one twice. */
static void write_chain(int count, const char *opening)
{
    for (int i = 0; i < count; i++) {
        char name[32];
        char contents[128];
        snprintf(name, sizeof name, "%d.h", i);
        snprintf(contents, sizeof contents, "%s#include \"%d.h\"\n#include \"%d.h\"\n", opening, i + 1, i + 1);
        write_text(name, i + 1 < count ? contents : "");
    }
}

TEST(shared_headers_do_not_multiply_and_limits_are_stated)
{
    write_chain(50, "#pragma once\n");
    assert_int_equal(shown_by(build("#include \"0.h\"\n" SHOW("3"))), 3);
    write_chain(50, "");
    assert_not_made(build("#include \"0.h\""), FERRY_ERR_LIMIT, "100000 includes");
    write_chain(70, "#pragma once\n");
    assert_not_made(build("#include \"0.h\""), FERRY_ERR_LIMIT, "63.h:2", "more than 64 deep");
    assert_not_made(build("\n#include \"main.cl\""), FERRY_ERR_LIMIT, "main.cl:2", "includes itself");
    assert_int_equal(truncate("main.cl", (16 << 20) + 1), 0);
    assert_not_made(ferry_build_file(device, "main.cl", NULL), FERRY_ERR_LIMIT, "main.cl", "16 MiB");
}

TEST(a_bad_include_matters_only_where_it_is_reached)
{
    write_text("here.h", "");
    assert_int_equal(
        shown_by(build("#ifdef __CUDACC__\n#include <cuda.h>\n#include NAME\n#endif\n"
                       "#if __has_include(\"here.h\") && !__has_include(<gone.h>)\n" SHOW("5") "\n#endif")),
        5);
    assert_not_made(build("#if 1\n\n#include \"gone.h\"\n#endif\nT x;"), FERRY_ERR_BUILD,
                    "main.cl:3: cannot find 'gone.h'");
    assert_not_made(ferry_build_text(device, "#include <ferry/gone.h>", "-I inc"), FERRY_ERR_BUILD, "<text>:1",
                    "working directory, nor in inc, nor among Ferry's");
    assert_not_made(build("#define NAME here.h\n#include NAME"), FERRY_ERR_BUILD, "main.cl:2", "it has: here.h");
}

#define QUOTING "#define QUOTE(x) #x\n#define NAME(x) QUOTE(x)\n"

TEST(a_macro_may_name_a_header)
{
    write_text("lib/first.h", "#pragma once\n#define NEXT <second.h>\n#define A 1\n");
    write_text("lib/second.h", "#include NAME(FOLDER/first.h)\n#define B 20\n");
    write_text("lib/bad.h", "\nconstant int a = wrong;");
    write_text("main.cl", QUOTING "#include NAME(FOLDER/HEADER)\n#ifdef A\n#include NEXT\n#endif\n" SHOW("A + B"));
    assert_int_equal(shown_by(ferry_build_file(device, "main.cl", "-I. -Ilib -DFOLDER=lib -DHEADER=first.h")), 21);
    write_text("lib/second.h", "#define B 30\n");
    assert_int_equal(shown_by(ferry_build_file(device, "main.cl", "-I. -Ilib -DFOLDER=lib -DHEADER=first.h")), 31);
    assert_not_made(ferry_build_file(device, "main.cl", "-DFOLDER=lib -DHEADER=bad.h"), FERRY_ERR_BUILD, "lib/bad.h:2");
    assert_not_made(ferry_build_file(device, "main.cl", "-DFOLDER=lib"), FERRY_ERR_BUILD,
                    "main.cl:3: cannot find 'lib/HEADER'");
}

TEST(the_compiler_s_own_macros_may_choose_that_header)
{
    write_text("1.h", "#define A 1\n");
    write_text("2.h", "#define A 2\n");
    write_text("main.cl", "#if __OPENCL_C_VERSION__ < 100 || CHAR_BIT != 8\n#define H \"gone.h\"\n"
                          "#elif defined __FAST_RELAXED_MATH__\n#define H \"2.h\"\n"
                          "#else\n#define H \"1.h\"\n#endif\n#include H\n" SHOW("A"));
    assert_int_equal(shown_by(ferry_build_file(device, "main.cl", NULL)), 1);
    assert_int_equal(shown_by(ferry_build_file(device, "main.cl", "-cl-fast-relaxed-math")), 2);
}

TEST(macros_may_test_for_a_header)
{
    write_text("sub/here.h", "");
    write_text("sub/main.cl",
               QUOTING "#if __has_include(NAME(gone.h))\n#error gone\n"
                       "#elif \\\n __has_include(NAME(here.h))\n#define HAS(x) __has_include(x)\n#endif\n"
                       "#if HAS(\"here.h\") && !HAS(<gone.h>)\n" SHOW("VALUE") "\n#endif");
    assert_int_equal(shown_by(ferry_build_file(device, "sub/main.cl", "-DVALUE=5")), 5);
    assert_not_made(ferry_build_file(device, "sub/main.cl", NULL), FERRY_ERR_BUILD, "sub/main.cl:10:", "VALUE");
}

TEST(an_expansion_that_runs_away_is_refused_only_where_it_is_reached)
{
    write_text("a.h", "#define A(x) x x x x x x x x\n#define B(x) A(A(A(A(x))))\n"
                      "#if defined __OPENCL_VERSION__ == REACHED\nB(B(B(;)))\n#endif\n");
    assert_int_equal(shown_by(build("#define REACHED 0\n#include \"a.h\"\n" SHOW("3"))), 3);
    assert_not_made(build("#define REACHED 1\n#include \"a.h\"\n"), FERRY_ERR_LIMIT, "a.h:4: with the macro B");
}

TEST(an_error_has_the_name_and_line_of_its_own_file)
{
    write_text("fine.h", "#pragma once\n\n\n");
    write_text("sub dir/bad.h",
               "\xEF\xBB\xBF#include \"../fine.h\"\r\n#define L \\\r\n 1\r\nconstant int a = wrong_one;");
    assert_not_made(
        build("#if 0\n#include \"fine.h\"\n#endif\n#include \\\n\"sub dir/bad.h\"\nconstant int b = wrong_two;"),
        FERRY_ERR_BUILD, "main.cl does not compile", "sub dir/bad.h:4:", "wrong_one", "main.cl:6:", "wrong_two");
    assert_null(strstr(ferry_last_error(), "ferry-source"));
}

TEST(line_and_file_macros_are_right_whatever_the_name)
{
    static const char name[] = "a\"b\\\n#error ?\?/.cl";
    write_text("a.h", "\n\nenum { IN_HEADER = __LINE__ };\n");
    const char *source = "#include \"a.h\"\n#if 0\n#include \"a.h\"\n#endif\n" SHOW("IN_HEADER * 10 + __LINE__");
    const size_t shown = shown_by(ferry_build(device, .text = source, .name = name));
    if (!strstr(ferry_device_describe(device)->platform, "NVIDIA")) /* which is said to ignore #line */
        assert_int_equal(shown, 35);
}

TEST(what_is_not_source_is_refused)
{
    write_bytes("wide.cl", "\xFF\xFEk\0e\0", 6);
    write_bytes("binary.cl", "\177ELF\0\1", 6);
    write_text("comment.h", "\n/* open");
    write_text("if.h", "#if 1\n");
    write_text("endif.h", "\n#endif\n");
    assert_not_made(ferry_build_file(device, "wide.cl", NULL), FERRY_ERR_BUILD, "wide.cl is in UTF-16");
    assert_not_made(build("#include \"binary.cl\""), FERRY_ERR_BUILD, "main.cl:1", "binary.cl", "zero byte");
    assert_not_made(ferry_build_file(device, "gone.cl", NULL), FERRY_ERR_IO, "source.c:", "'gone.cl'", "no such file");
    assert_not_made(ferry_build_file(device, ".", NULL), FERRY_ERR_IO, "is a folder");
    assert_not_made(build("#include \"comment.h\"\n/* */"), FERRY_ERR_BUILD, "comment.h:2", "never closed");
    assert_not_made(build("#include \"if.h\"\n#endif"), FERRY_ERR_BUILD, "if.h has an #if without an #endif");
    assert_not_made(build("#if 1\n#include \"endif.h\""), FERRY_ERR_BUILD, "endif.h:2", "no #if");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        scratch_test(an_include_is_found_beside_its_includer_then_in_the_folders),
        scratch_test(includes_resolve_when_the_program_runs_from_another_folder),
        scratch_test(files_saved_on_windows_give_the_same_result_and_lines),
        scratch_test(headers_in_memory_come_before_the_disk_and_find_each_other),
        scratch_test(macros_in_options_may_hold_spaces_and_quotes),
        scratch_test(bad_options_are_refused),
        scratch_test(only_real_directives_include),
        scratch_test(guards_and_pragma_once_hold_through_cycles_and_other_paths),
        scratch_test(a_header_may_be_included_again_on_purpose),
        scratch_test(shared_headers_do_not_multiply_and_limits_are_stated),
        scratch_test(a_bad_include_matters_only_where_it_is_reached),
        scratch_test(a_macro_may_name_a_header),
        scratch_test(the_compiler_s_own_macros_may_choose_that_header),
        scratch_test(macros_may_test_for_a_header),
        scratch_test(an_expansion_that_runs_away_is_refused_only_where_it_is_reached),
        scratch_test(an_error_has_the_name_and_line_of_its_own_file),
        scratch_test(line_and_file_macros_are_right_whatever_the_name),
        scratch_test(what_is_not_source_is_refused),
    };
    return RUN_DEVICE_TESTS(tests);
}

/* The preprocessor alone. Each expected text is what `clang -x cl -E` gives. */
#include "preprocessor/preprocessor.h"
#include "base/numbers.h"
#include "preprocessor/expander.h"
#include "support/testing.h"

#include <stdio.h>

/* The tokens with a space after each, and no #undef. */
static text spell(const expansion *result)
{
    text words = {0};
    for (size_t i = 0; i < result->tokens.count; i++) {
        const char *spelling = result->tokens.tokens[i].symbol->spelling;
        if (strncmp(spelling, "#undef", 6) != 0)
            text_format(&words, "%s%s", words.length ? " " : "", spelling);
    }
    return words;
}

static void check_with(const char *answers, const char *code, const char *expected)
{
    predefined known = {0};
    predefined_parse(&known, answers);
    expansion result;
    assert_ok(preprocess(code, &known, &result));
    text words = spell(&result);
    if (result.doubt || strcmp(text_view(&words), expected) != 0)
        fail_msg("%s\ngives: %s\nnot:   %s\n%s", code, text_view(&words), expected, result.doubt ? result.doubt : "");
    text_free(&words);
    expansion_free(&result);
    predefined_free(&known);
}

static void check(const char *code, const char *expected)
{
    check_with("", code, expected);
}

TEST(macros_are_scanned_again_but_never_inside_themselves)
{
    check("#define A B + 1\n#define B A * 2\nA; B", "A * 2 + 1 ; B + 1 * 2");
    check("#define f(x) x f\nf(1)(2)", "1 f ( 2 )");
    check("#define id(x) x\n#define me id(me)\nid(id(me))", "me");
    check("#define twice(x) x x\n#define call twice\ncall (a) call\n(b) call;", "a a b b twice ;");
    check("#define open f(1,\n#define f(a, b) b a\nopen 2)", "2 1");
    check("#define none\n#define later(m) m none ()\n#define now(x) x\n#define v() 5\nlater(v) now(later(v))",
          "v ( ) 5");
    check("#define f (x) x\n#define g() 1\nf g( ) g", "( x ) x 1 g");
    check("#define A 1\nA\n#undef A\nA\n#define A 2\nA", "1 A 2");
    check("#define f(a, b) b\nf((1, 2), [3])", "[ 3 ]");
}

TEST(tokens_are_pasted_and_quoted)
{
    check("#define cat(a, b) a##b\n#define wide(a, b) cat(a, b)\n#define N 8\ncat(float, N) wide(float, N)",
          "floatN float8");
    check("#define t(a, b, c) [a ## b ## c]\nt(,,) t(1,,3) t(,2,) t(x y, z, 1 2)", "[ ] [ 13 ] [ 2 ] [ x yz1 2 ]");
    check("#define cat(a, b) a##b\n#define xy done\ncat(x, y) cat(<, <=) cat(1e, +) cat(., 5f)", "done <<= 1e+ .5f");
    check("#define s(x) #x\ns( a  +/* */b\n\"c\\n\" '\"' ) s()", "\"a + b \\\"c\\\\n\\\" '\\\"'\" \"\"");
    check("#define s(x) #x\n#define v(x) s(x)\n#define P my/dir\nv(P/a.h) s(P)", "\"my/dir/a.h\" \"P\"");
    check("#define E 1\n0xE+E a+++b x\\\ny", "0xE+E a ++ + b xy");
}

TEST(macros_take_variable_arguments)
{
    check("#define f(a, ...) a: __VA_ARGS__ #__VA_ARGS__\nf(1, 2,3) f(1)", "1 : 2 , 3 \"2,3\" 1 : \"\"");
    check("#define f(a, ...) g(a, ##__VA_ARGS__)\nf(1) f(1,) f(1, 2)", "g ( 1 ) g ( 1 , ) g ( 1 , 2 )");
    check("#define f(rest...) [rest]\nf(1, 2) f()", "[ 1 , 2 ] [ ]");
    check("#define third(a, b, c, ...) c\n#define count(...) third(__VA_ARGS__, 2, 1, 0)\ncount(x) count(x, y)", "1 2");
}

TEST(conditions_follow_the_arithmetic_of_c)
{
    static const char *const truths[] = {
        "1 + 2 * 3 == 7",
        "-7 / 2 == -3 && -7 % 2 == -1",
        "1 << 4 >> 2 == 4",
        "(6 & 3 | 8 ^ 1) == 11",
        "010 + 0x10 + 0b10 == 26uL",
        "'a' == 97",
        "0 ? 0 : 1 ? 2 : 0",
        "1 || 1 / 0",
        "!(0 && 1 / 0)",
        "~0 == -1 && - - 1 == +1",
        "3 > 2 > 0 != 0",
        "defined ON && defined(ON)",
        "!defined OFF && !OFF",
        "TWICE(ON + 1) == 4 && !TWICE",
        "HAS_ON",
        "1 || __unknown",
    };
    for (size_t i = 0; i < COUNT_OF(truths); i++) {
        char code[256];
        snprintf(code, sizeof code,
                 "#define ON 1\n#undef OFF\n#define TWICE(x) (2 * (x))\n#define HAS_ON defined(ON)\n"
                 "#if !(%s)\nwrong\n#elif %s\nright\n#else\nwrong\n#endif\n",
                 truths[i], truths[i]);
        check(code, "right");
    }
    check("#if 0\n#if 1\na\n#else\nb\n#endif\n#bad it's\n#elif 1\nc\n#elif 1 / 0\nd\n#endif", "c");
    check("#define f(x) [x]\nf(\n#if 1\na\n#else\nb\n#endif\n)", "[ a ]");
}

TEST(pragmas_and_lines_reach_the_compiler)
{
    check("#define N 4\n#pragma unroll N\nfor", "#pragma unroll 4 for");
    check("#define OFF 1\n#pragma OPENCL FP_CONTRACT OFF\n", "#pragma OPENCL FP_CONTRACT OFF");
    check("#define P(x) _Pragma(#x)\n#define N 2\nP(unroll N) a", "_Pragma(\"unroll 2\") a");
    check("#define A 1\n#pragma push_macro(\"A\")\n#undef A\nA\n#pragma pop_macro(\"A\")\nA", "A 1");
    check("#line 40 \"x.h\"\n#define L __LINE__\n\nL __FILE__ __COUNTER__ __COUNTER__",
          "#line 40 \"x.h\" 42 \"x.h\" 0 1");
}

static text questions_of(const char *answers, const char *code)
{
    predefined known = {0};
    predefined_parse(&known, answers);
    expansion result;
    assert_ok(preprocess(code, &known, &result));
    text kernel = {0};
    if (known.has_guessed)
        predefined_write_kernel(&known, &kernel);
    expansion_free(&result);
    predefined_free(&known);
    return kernel;
}

static void check_asks(const char *answers, const char *code, const char *question)
{
    text kernel = questions_of(answers, code);
    if (question)
        assert_contains(text_view(&kernel), question);
    else
        assert_string_equal(text_view(&kernel), "");
    text_free(&kernel);
}

TEST(what_only_the_compiler_knows_is_asked_and_never_assumed)
{
    const char *code = "#define LEAST 200\n#ifdef cl_khr_fp64\n#if __OPENCL_C_VERSION__ >= LEAST\nboth\n#endif\n#endif";
    check_asks("", code, "#if defined cl_khr_fp64\n");
    check_asks("", code, "#if __OPENCL_C_VERSION__ >= 200\n");
    check_asks("-defined cl_khr_fp64\n", code, NULL);
    check_with("+defined cl_khr_fp64\n+__OPENCL_C_VERSION__ >= 200\n", code, "both");
    check_with("+defined cl_khr_fp64\n-__OPENCL_C_VERSION__ >= 200\n", code, "");
    check_asks("", "#if __has_builtin(__builtin_clz)\n#endif", "#if __has_builtin ( __builtin_clz )\n");
    /* These depend on how many bits it computes with. */
    check_asks("", "#if ~0u == 0xFFFFFFFFFFFFFFFF\n#endif", "0xFFFFFFFFFFFFFFFF");
    check_asks("", "#if 1 << 63 > 0\n#endif", "1 << 63 > 0");
    check_asks("", "#define A 1\n#undef B\n#if A && !defined B\n#endif", NULL);

    /* A condition that might fail the compile waits until it is sure to be reached. */
    text kernel = questions_of("", "#ifdef A\n#define N 2\n#endif\n#if 64 % N || F(1)\n#endif");
    assert_null(strstr(text_view(&kernel), "64"));
    text_free(&kernel);
}

TEST(what_compilers_may_read_otherwise_is_doubted)
{
    static const char *const doubtful[] = {
        "#define c(a, b) a##b\n#define w(a, b) c(a, b)\nw(float, __WIDTH)",
        "#define f(...) __VA_OPT__(a)\nf(1)",
        "a ?\?( 1 ?\?)",
        "#if 0\n#elifdef A\n#endif",
        "#define f(a) a\nf(1, 2)",
        "#define f(a) a\nf(1",
        "#define c(a, b) a##b\nc(+, x)",
        "#if 1 +\n#endif",
    };
    for (size_t i = 0; i < COUNT_OF(doubtful); i++) {
        predefined known = {0};
        predefined_parse(&known, "+defined __WIDTH\n");
        expansion result;
        assert_ok(preprocess(doubtful[i], &known, &result));
        if (!result.doubt)
            fail_msg("no doubt about %s", doubtful[i]);
        expansion_free(&result);
        predefined_free(&known);
    }
}

static ferry_status preprocess_chain(const char *first, const char *step, int count, const char *use, size_t *tokens)
{
    text code = {0};
    text_add(&code, first);
    for (int i = 1; i <= count; i++) {
        text_format(&code, "\n#define M%d", i);
        for (const char *at = step; *at; at++)
            *at == '@' ? text_format(&code, "M%d", i - 1) : text_add_bytes(&code, at, 1);
    }
    text_format(&code, "\nM%d%s", count, use);
    predefined known = {0};
    expansion result;
    const ferry_status status = preprocess(text_view(&code), &known, &result);
    *tokens = result.tokens.count;
    expansion_free(&result);
    predefined_free(&known);
    text_free(&code);
    return status;
}

/* The limit on steps is far below the square of this count, so it would refuse a cost that is not linear. */
TEST(many_macros_are_cheap_and_a_runaway_is_refused)
{
    size_t tokens = 0;
    assert_ok(preprocess_chain("#define M0(x) x##8", "(x) @(x)", 100000, "(float)", &tokens));
    assert_int_equal(tokens, 100001 + 1);
    assert_error(preprocess_chain("#define M0 x x x x x x x x", " @ @", 60, "", &tokens), FERRY_ERR_LIMIT, "M60",
                 "tokens");
    assert_error(preprocess_chain("#define M0", " @ @", 60, "", &tokens), FERRY_ERR_LIMIT, "M60", "steps");
    assert_error(preprocess_chain("#define M0(x) x##x", "(x) @(x##x)", 60, "(a)", &tokens), FERRY_ERR_LIMIT, "steps");
    assert_error(preprocess_chain("#define I(x) x\n#define M0", " I(@)", MAX_ARGUMENT_DEPTH + 1, "", &tokens),
                 FERRY_ERR_LIMIT, "inside each other");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(macros_are_scanned_again_but_never_inside_themselves),
        cmocka_unit_test(tokens_are_pasted_and_quoted),
        cmocka_unit_test(macros_take_variable_arguments),
        cmocka_unit_test(conditions_follow_the_arithmetic_of_c),
        cmocka_unit_test(pragmas_and_lines_reach_the_compiler),
        cmocka_unit_test(what_only_the_compiler_knows_is_asked_and_never_assumed),
        cmocka_unit_test(what_compilers_may_read_otherwise_is_doubted),
        cmocka_unit_test(many_macros_are_cheap_and_a_runaway_is_refused),
    };
    return RUN_TESTS(tests);
}

/* What is established about a kernel from its source. No device is needed. */
#include "base/numbers.h"
#include "signature/analyses.h"
#include "support/testing.h"

static kernel_traits conduct_of(const char *before, const char *parameters, const char *body)
{
    text code = {0};
    text_format(&code, "%s\nkernel void k(%s) { %s }", before, parameters, body);
    predefined known = {0};
    outline program = {0};
    kernel_signature kernel = {.name = "k"};
    assert_ok(preprocess(text_view(&code), &known, &program.expanded));
    assert_ok(outline_read(&program));
    if (program.doubt)
        fail_msg("%s: %s", text_view(&code), program.doubt);
    assert_ok(traits_read(&program, &(signature_list){&kernel, 1}));
    outline_free(&program);
    predefined_free(&known);
    text_free(&code);
    return kernel.traits;
}

#define PASTE "#define CAT(a, b) a##b\n#define VEC WIDE(float)\n#define WIDE(t) CAT(t, 8)\n"

TEST(alignment_is_that_of_the_widest_type_behind_a_pointer)
{
    static const struct {
        const char *before;
        const char *body;
        size_t alignment;
    } cases[] = {
        {"", "*(global float4 *)p = 0; /* float16 * */", 16},
        {"", "float16 v = vload16(0, p); v = (float16)(0); local double8 t[2]; local double8 *q = t;", 16},
        {"", "*(global float8 const *)p;", 32},
        {"", "global double3 x, *q = p;", 32},
        {"typedef long16 wide;", "wide w;", 16},
        {"typedef long16 wide; typedef global wide *wides;", "wides w = p;", 128},
        {"typedef struct s s; struct s { int a; struct { float8 b; } in; };", "global s *q = p;", 32},
        {"struct s { global int16 *inside; };", "", 64},
        {"", "float8 v; *(global __typeof__(v) *)p;", 32},
        {"", "*(global __typeof__(vload8(0, p)) *)p;", 128},
        {"struct __attribute__((aligned(256))) s { int a; };", "(global struct s *)p;", 256},
        {"struct s { __attribute__((aligned(64))) int a; };", "(global struct s *)p;", 64},
        {"typedef float v __attribute__((ext_vector_type(8)));", "(global v *)p;", 128},
        {PASTE, "VEC v = CAT(vload, 8)(0, p) * 2;", 16},
        {PASTE, "global VEC *y = p;", 32},
        {"#if 0\n#define T float16\n#else\n#define T float\n#endif", "(global T *)p;", 16},
        {"void wide(global float16 a[]) {} void through(global void *p) { wide(p); }", "through(p);", 64},
        {"void later(global void *p); void first(global void *p) { later(p); }\n"
         "void later(global void *p) { (global int8 *)p; }",
         "first(p);", 32},
        {"kernel void other(global float16 *a) {}", "", 16},
        {"", "local float8 t[4]; async_work_group_copy(t, p, 4, 0);", 32},
        {"", "*(generic float16 *)p;", 128},
        {"", "*__builtin_astype(p, global float8 *);", 32},
        {"", "global SET_BY_THE_DRIVER *q = p;", 128},
        {"#define FERRY_TESTS_ALIGNMENT_", "*(global float16 *)p;", 1},
        {"#if 0\n#define FERRY_TESTS_ALIGNMENT_\n#endif", "*(global float16 *)p;", 64},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const size_t found = conduct_of(cases[i].before, "global void *p", cases[i].body).alignment;
        if (found != cases[i].alignment)
            fail_msg("%zu for %s %s", found, cases[i].before, cases[i].body);
    }
}

static bool may_drop_const(const char *body)
{
    return conduct_of(
               "typedef struct { int n; int row[4]; } cell; typedef global const int *ints;\n"
               "typedef struct { global int *p; } holder; typedef struct { int n; global const int *from; } reader;\n"
               "typedef union { global const int *shut; global int *open; } either;\n"
               "int get(int i, global const int *from) { return from[i]; }\n"
               "void put(int i, global int *to) { to[i] = 0; }\n"
               "global const int *next(global const int *p) { return p + 1; }\n"
               "global int *strip(global const int *p) { return p; }\n",
               "global int *out, global const int *in, global const cell *cells, constant int grid[][4], int i", body)
        .may_drop_const;
}

TEST(narrow_types_ask_for_no_more_than_their_own_alignment)
{
    assert_int_equal(conduct_of("", "global unsigned char *p", "float4 v = *p; size_t i;").alignment, 1);
    assert_int_equal(conduct_of("", "global uchar *p", "(global unsigned *)p;").alignment, 4);
    assert_int_equal(conduct_of("enum e { A };", "global uchar *p", "(global enum e *)p;").alignment, 4);
    assert_int_equal(conduct_of("", "global float *p", "vload4(0, p);").alignment, 4);
    assert_int_equal(conduct_of("struct s { global char *p; };", "global struct s *p", "").alignment, 8);
    assert_int_equal(conduct_of("", "global char *p", "(global char *global *)p;").alignment, 8);
    assert_int_equal(conduct_of("", "global char *p", "(global long long *)p;").alignment, 16);
    assert_int_equal(conduct_of("", "global half *p", "vloada_half8(0, p);").alignment, 16);
}

TEST(reading_through_a_pointer_to_const_keeps_it)
{
    static const char *const bodies[] = {
        "out[i] = in[i] * *in + *(in + i) + (in + 1)[in[0]] + (i & in[1]);",
        "*out = cells[i].n + cells->row[2] + (*cells).row[i] + grid[1][2]; cell c = cells[1]; c.n = 0;",
        "*(global int4 *)out = *(global const int4 *)in + ((global int4 *)in)[1] + vload4(i, in + 4);",
        "global const int *p = in + i, *end = &in[9]; for (; p < end; p++) *out += *p++; p += 2; ints q = p;",
        "*out = get(i, in) + get(1, i ? in : cells->row) + *next(next(in)); put(in[0], out);",
        "if (in) *out = in ? in[0] : !in; *out = in == 0 || sizeof in + sizeof(*in);",
        "*out = (size_t)in % 16 + ((size_t)(in + i) & 15); (void)in;",
        "local int t[4]; async_work_group_copy(t, in, 4, 0); prefetch(in, 4);",
        "{ global int *in = out; put(0, in); } for (global int *in = out; i;) *in = 0;",
        "reader r = {1, in}, *at = &r, s = {.from = in}; r.from = in + 1; *out = at->from[i] + get(0, s.from);",
        "global const int *rows[2] = {in, in}; rows[i] = in + 1; *out = rows[i][0] + ((reader){0, in}).from[0];",
        "struct { int from[2]; } mine; mine.from[0] = (*cells).n; struct { global int *from; } w = {out}; *w.from = 1;",
        "holder h = {out}; const holder *at = &h; at->p[0] = 1; *at->p = 2; atomic_inc(&at->p[1]);",
        "#if 0\n*(global int *)in = 1;\n#endif\n",
    };
    for (size_t i = 0; i < COUNT_OF(bodies); i++) {
        text body = {0};
        text_format(&body, "\n%s", bodies[i]);
        if (may_drop_const(text_view(&body)))
            fail_msg("not established for %s", bodies[i]);
        text_free(&body);
    }
}

TEST(every_way_to_lose_const_is_seen)
{
    static const char *const bodies[] = {
        "*(global int *)in = 1;",
        "((global int *)in)[i] += 1;",
        "if (i) ((global int *)(in + 1))[0]++;",
        "--*(global int *)&in[2];",
        "(*(global int *)in) = 1;",
        "((global cell *)cells)->n = 1;",
        "((global int4 *)in)->x = 1;",
        "global int *p = in; *p = 1;",
        "global int *p; p = i ? out : in + 1; *p = 1;",
        "global void *p = (i, in);",
        "global int *p = cells[i].row;",
        "global int *p = &cells->n;",
        "global int *p = (global int *)(size_t)grid[1];",
        "*(generic int *)in = 1;",
        "*(unknown_t *)in = 1;",
        "put(0, in);",
        "(put)(0, in);",
        "put(0, next(in));",
        "*strip(in) = 1;",
        "atomic_inc(in);",
        "vstore4((int4)0, 0, in);",
        "local int t[4]; async_work_group_copy(in, t, 4, 0);",
        "holder h = {in};",
        "holder h = {.p = in};",
        "holder h; h.p = in;",
        "global int *all[2] = {out, in};",
        "size_t address = (size_t)in; *(global int *)address = 1;",
        "*(global int *)((size_t)in & ~15) = 1;",
        "*(global int *)((size_t)in + 4) = 1;",
        "**(global int **)&in = 1;",
        "global const int *p; *(global int *)(p = in) = 1;",
        "global int *p = ({ in; });",
        "*(global int *)&i[in] = 1;",
        "for (int in = 0; in < 1; in++) if (i) {} else {} *(global int *)in = 1;",
        "reader r = {1, in}; put(0, r.from);",
        "reader r[1]; r[0].from = in; *(global int *)r[0].from = 1;",
        "reader r = {1, in}; ((global int *)(&r)->from)[1] = 1;",
        "struct { global int *from; } w = {.from = in}, *at = &w;",
        "struct { global int *from; } w; (i ? &w : &w)->from = in;",
        "either e = {in}; *e.open = 1;",
        "either e; e.shut = in; *e.open = 1;",
        "global const int *rows[1] = {in}; put(0, rows[0]);",
        "global int **p = &in;",
        "ints p = in; put(0, p);",
        "asm(\"st [%0], 1\" : : \"l\"(in));",
    };
    for (size_t i = 0; i < COUNT_OF(bodies); i++) {
        if (!may_drop_const(bodies[i]))
            fail_msg("not seen in %s", bodies[i]);
    }
}

TEST(local_variables_are_told_from_pointers_and_private_arrays)
{
    assert_false(conduct_of("", "local int *t", "float m[2][3]; local int *p = t, *rows[2];").may_have_local_variables);
    assert_false(conduct_of("kernel void other(void) { local int t; }", "", "").may_have_local_variables);
    assert_true(conduct_of("#define SHARED __local", "", "int SHARED t[4];").may_have_local_variables);
    assert_true(conduct_of("typedef local int shared;", "", "shared t;").may_have_local_variables);
    assert_true(conduct_of("", "", "local int *p, t;").may_have_local_variables);
    assert_true(conduct_of("", "", "global int *local p;").may_have_local_variables);
    assert_true(conduct_of("kernel void other(void) { local int t; }", "", "other();").may_have_local_variables);
}

TEST(variables_that_outlive_a_launch_are_found)
{
    assert_true(conduct_of("global int n;", "", "n++;").keeps_state);
    assert_true(conduct_of("int n = 1; int take(void) { return n++; }", "", "take();").keeps_state);
    assert_true(conduct_of("", "", "static global int n; n++;").keeps_state);
    assert_true(conduct_of("int take(void) { static int n; return n++; }", "", "take();").keeps_state);
    assert_true(conduct_of("global int n; global int *const p = &n;", "", "++*p;").keeps_state);
    assert_false(conduct_of("global int n;", "", "int n = 0; n++;").keeps_state);
    assert_false(
        conduct_of("constant int t[] = {1}; const sampler_t s = 0; static int f(void) { return t[0]; }", "", "f(); s;")
            .keeps_state);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(alignment_is_that_of_the_widest_type_behind_a_pointer),
        cmocka_unit_test(narrow_types_ask_for_no_more_than_their_own_alignment),
        cmocka_unit_test(reading_through_a_pointer_to_const_keeps_it),
        cmocka_unit_test(every_way_to_lose_const_is_seen),
        cmocka_unit_test(local_variables_are_told_from_pointers_and_private_arrays),
        cmocka_unit_test(variables_that_outlive_a_launch_are_found),
    };
    return RUN_TESTS(tests);
}

/* Types whose size or shape differs between the host's C and OpenCL C. */
#include "program/kernel.h"
#include "support/testing.h"

#define ONE ferry_exactly(1)

static const char source[] =
    "typedef unsigned long long u64; typedef float3 point; typedef float row[5];\n"
    "typedef struct { float4 p, v; } particle; typedef struct __attribute__((packed)) { char c; int n; } tight;\n"
    "typedef struct { short a, b; } pair;\n"
    "kernel void wide(global unsigned long long *a, global long long *b, global u64 *c) {}\n"
    "typedef __typeof__(1.f) real; kernel void derived(real x) {}\n"
    "kernel void wide_value(unsigned long long n) {}\n"
    "kernel void triples(global point *a) { a[get_global_id(0)] = (float3)(1, 2, 3); }\n"
    "kernel void triple_inputs(global const uchar3 *a, float3 by) {}\n"
    "kernel void quads(global float4 *a) { ((global float *)a)[4] = 7; }\n"
    "kernel void structs(global particle *a, global tight *b) { if (a) a->p += a->v; if (b) b->n = 7; }\n"
    "kernel void flat(global float *a) { a[get_global_id(0)] = get_global_id(0); }\n"
    "kernel void rows(global float grid[][5]) { grid[get_global_id(0)][4] = 7; }\n"
    "kernel void shapes(global row *a, global const int (*b)[2][3], constant float4 c[][2], global pair d[][3]) {}\n";

static ferry_kernel *kernel(const char *name)
{
    static ferry_program *program;
    if (!program)
        program = ferry_build_text(device, source, NULL);
    ferry_kernel *found = ferry_kernel_get(program, name);
    assert_made(found);
    return found;
}

#define assert_invalid(launch, ...) assert_refused(stream, launch, FERRY_ERR_INVALID, __VA_ARGS__)

TEST(long_long_has_16_bytes_in_every_spelling)
{
    uint64_t numbers[8] = {0};
    for (size_t i = 0; i < 3; i++) {
        assert_int_equal(kernel("wide")->info.parameters[i]->bytes, 16);
        ferry_arg args[] = {ferry_null(), ferry_null(), ferry_null()};
        args[i] = ferry_inout(numbers, 8);
        assert_invalid(ferry_launch_args(stream, kernel("wide"), ONE, args, 3), "8 bytes", "`long long` has 16 bytes");
    }
    assert_string_equal(kernel("wide")->info.parameters[0]->declaration, "global unsigned long long *a");
    assert_invalid(ferry_launch(stream, kernel("wide_value"), ONE, 1), "`long long` has 16 bytes");
    assert_invalid(ferry_launch(stream, kernel("wide_value"), ONE, ferry_value(numbers[0])), "`long long` has 16");
}

TEST(the_type_of_an_expression_is_resolved)
{
    assert_int_equal(kernel("derived")->info.parameters[0]->type, FERRY_F32);
}

TEST(a_vector_of_three_takes_the_room_of_four)
{
    float flat[20] = {0};
    float packed[5][3] = {{0}};
    const unsigned char pixels[6] = {0};
    const float padded[4] = {0};
    ferry_kernel *triples = kernel("triples");
    assert_invalid(ferry_launch(stream, triples, ONE, ferry_out(flat, 15)), "60 bytes", "float3", "16 bytes", "vload3");
    assert_invalid(ferry_launch(stream, triples, ONE, ferry_out((void *)flat, 60)), "60 bytes");
    assert_invalid(ferry_launch(stream, triples, ONE, ferry_out(packed, 4)), "12 bytes", "room of four");
    ferry_kernel *inputs = kernel("triple_inputs");
    assert_invalid(ferry_launch(stream, inputs, ONE, ferry_in(pixels, 6), ferry_value(padded)), "uchar3", "4 bytes");
    assert_invalid(ferry_launch(stream, inputs, ONE, ferry_value(pixels), ferry_value(padded)), "uchar3");
    assert_invalid(ferry_launch(stream, inputs, ONE, ferry_null(), ferry_value(packed[0])), "room of four");

    assert_ok(ferry_launch(stream, triples, ferry_exactly(5), ferry_out(flat, 20)));
    assert_ok(ferry_wait(stream));
    assert_true(flat[16] == 1 && flat[18] == 3);
    assert_ok(ferry_launch(stream, kernel("quads"), ONE, ferry_inout(flat, 5)));
    assert_ok(ferry_wait(stream));
    assert_true(flat[4] == 7);
}

TEST(a_struct_must_be_aligned_as_its_members_ask)
{
    ferry_kernel *structs = kernel("structs");
    assert_int_equal(kernel_parameter_alignment(structs, 0), 16);
    assert_int_equal(kernel_parameter_alignment(structs, 1), 1);
    char *arena = ferry_alloc(device, FERRY_MEM_DEVICE, 256);
    assert_ok(ferry_fill(stream, arena, &(char){0}, 1, 256));
    assert_invalid(ferry_launch(stream, structs, ONE, arena + 4, ferry_null()), "aligned to 16");
    int written = 0;
    assert_ok(ferry_launch(stream, structs, ONE, arena + 16, arena + 101));
    assert_ok(ferry_copy_wait(stream, &written, arena + 102, sizeof written));
    assert_int_equal(written, 7);
    assert_ok(ferry_free(arena));
}

TEST(a_pointer_to_rows_tells_its_elements_and_its_rows)
{
    static const ferry_parameter expected[] = {
        {.type = FERRY_F32, .lanes = 1, .bytes = 4, .row_bytes = 20},
        {.type = FERRY_I32, .lanes = 1, .bytes = 4, .row_bytes = 24},
        {.type = FERRY_F32, .lanes = 4, .bytes = 16, .row_bytes = 32},
        {.type = FERRY_STRUCT, .lanes = 1, .bytes = 4, .row_bytes = 12},
    };
    for (size_t i = 0; i < 4; i++) {
        const ferry_parameter *actual = kernel("shapes")->info.parameters[i];
        if (actual->type != expected[i].type || actual->lanes != expected[i].lanes ||
            actual->bytes != expected[i].bytes || actual->row_bytes != expected[i].row_bytes)
            fail_msg("%s: %s x %u, %zu bytes in rows of %zu", actual->declaration, ferry_type_name(actual->type),
                     actual->lanes, actual->bytes, actual->row_bytes);
    }
    assert_true(kernel("shapes")->info.parameters[1]->read_only);
    assert_string_equal(kernel("rows")->info.parameters[0]->declaration, "global float grid[][5]");
}

TEST(rows_fit_rows_of_their_size_and_their_elements)
{
    float grid[3][5] = {{0}};
    float shorter[3][4];
    int others[15];
    assert_ok(ferry_launch(stream, kernel("rows"), ferry_exactly(2), ferry_inout(grid, 2)));
    assert_ok(ferry_launch(stream, kernel("rows"), ONE, ferry_inout(grid[2], 5)));
    assert_ok(ferry_wait(stream));
    assert_true(grid[1][4] == 7 && grid[2][4] == 7 && grid[2][3] == 0);
    assert_invalid(ferry_launch(stream, kernel("rows"), ONE, ferry_out(shorter, 3)), "rows have 16", "have 20");
    assert_invalid(ferry_launch(stream, kernel("rows"), ONE, ferry_out(others, 15)), "int data", "as float");
}

TEST(rows_have_the_type_of_their_elements)
{
    int others[3][5];
    double doubles[2][2];
    const unsigned char pixels[4][3] = {{0}};
    const float padded[4] = {0};
    assert_invalid(ferry_launch(stream, kernel("rows"), ONE, ferry_out(others, 3)), "int data", "as float");
    assert_invalid(ferry_launch(stream, kernel("quads"), ONE, ferry_out(doubles, 2)), "double data", "as float");
    assert_invalid(ferry_launch(stream, kernel("flat"), ONE, ferry_out(others, 3)), "int data", "as float");
    assert_invalid(ferry_launch(stream, kernel("triple_inputs"), ONE, ferry_in(pixels, 4), ferry_value(padded)),
                   "room of four");
}

TEST(rows_fit_a_pointer_to_their_elements_or_to_whole_vectors)
{
    float grid[3][5] = {{0}};
    float wide[2][8] = {{0}};
    assert_ok(ferry_launch(stream, kernel("flat"), ferry_exactly(15), ferry_out(grid, 3)));
    assert_ok(ferry_launch(stream, kernel("quads"), ONE, ferry_inout(wide, 2)));
    assert_ok(ferry_wait(stream));
    assert_true(grid[1][0] == 5 && grid[2][4] == 14 && wide[0][4] == 7);
    assert_invalid(ferry_launch(stream, kernel("quads"), ONE, ferry_inout(grid, 3)), "20 bytes", "has 16");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(long_long_has_16_bytes_in_every_spelling),
        cmocka_unit_test(the_type_of_an_expression_is_resolved),
        cmocka_unit_test(a_vector_of_three_takes_the_room_of_four),
        cmocka_unit_test(a_struct_must_be_aligned_as_its_members_ask),
        cmocka_unit_test(a_pointer_to_rows_tells_its_elements_and_its_rows),
        cmocka_unit_test(rows_fit_rows_of_their_size_and_their_elements),
        cmocka_unit_test(rows_have_the_type_of_their_elements),
        cmocka_unit_test(rows_fit_a_pointer_to_their_elements_or_to_whole_vectors),
    };
    return RUN_DEVICE_TESTS(tests);
}

/* The calls that take options, with C++'s own containers and temporaries. cpp.py builds and runs it. */
#include <ferry.h>

#include <array>
#include <complex>
#include <cstdio>
#include <string>
#include <vector>

namespace
{

template <typename T> struct pair_of {
    T first, second;
};
template <typename T> struct incomplete;

static_assert(ferry_type_of(std::declval<std::complex<float> *>()) == FERRY_COMPLEX_F32);
static_assert(ferry_type_of(std::declval<const std::complex<double> (&)[2][3]>()) == FERRY_COMPLEX_F64);
static_assert(ferry_type_of(std::declval<std::complex<long double> *>()) == FERRY_STRUCT);
static_assert(ferry_type_of(std::declval<pair_of<float> *>()) == FERRY_STRUCT);
static_assert(ferry_type_of(std::declval<incomplete<float> *>()) == FERRY_STRUCT);

int failures;

void expect(bool holds, const char *what)
{
    if (!holds)
        std::fprintf(stderr, "failed: %s\n%s\n", what, ferry_last_error());
    failures += !holds;
}

std::string scaling_source(const std::string &type)
{
    return "kernel void scale(global " + type + " *x, " + type + "2 by, uint n)" +
           "{ size_t i = get_global_id(0); if (i < n) x[i] = x[i] * by.x + by.y; }";
}

template <typename T> T dot(ferry_stream *s, ferry_type type, const std::vector<T> &x, const std::vector<T> &y)
{
    T result{};
    ferry_reduce(s, .out = &result, .type = type, .count = x.size(), .expression = "x * y",
                 .inputs = {ferry_array("x", x.data()), ferry_array("y", y.data())});
    expect(ferry_wait(s) == FERRY_OK, "a reduction in a template");
    return result;
}

void expect_refused(ferry_stream *s, ferry_status status, const char *name)
{
    const std::string words = std::string("'") + name + "' points to double";
    expect(status == FERRY_ERR_INVALID && std::string(ferry_last_error()).find(words) != std::string::npos, name);
    expect(ferry_wait(s) == FERRY_ERR_INVALID, "the stream fails too");
}

void give_doubles_for_every_pointer(ferry_stream *s)
{
    double wrong[4] = {4, 3, 2, 1};
    float x[4] = {}, y[4] = {};
    uint32_t u[4] = {};
    const ferry_type f32 = FERRY_F32, u32 = FERRY_U32;
    expect_refused(s, ferry_sort(s, f32, wrong, 4), "keys");
    expect_refused(s, ferry_sum(s, f32, x, wrong, 4), "in");
    expect_refused(s, ferry_map(s, .out = wrong, .type = f32, .in = x, .count = 4), "out");
    expect_refused(s, ferry_map(s, .out = y, .type = f32, .in = wrong, .count = 4), "in");
    expect_refused(s, ferry_reduce(s, .out = wrong, .type = f32, .in = x, .count = 4), "out");
    expect_refused(s, ferry_reduce(s, .out = y, .type = f32, .in = wrong, .in_type = u32, .count = 4), "in");
    expect_refused(s,
                   ferry_reduce(s, .out = y, .type = f32, .in = x, .segments = 1, .offsets = wrong, .offset_type = u32),
                   "offsets");
    expect_refused(s, ferry_scan(s, .out = wrong, .type = f32, .in = x, .count = 4), "out");
    expect_refused(s, ferry_scan(s, .out = y, .type = f32, .in = wrong, .count = 4), "in");
    expect_refused(s, ferry_select(s, .out = wrong, .type = f32, .in = x, .count = 4, .predicate = "x"), "out");
    expect_refused(s, ferry_select(s, .out = y, .type = f32, .in = wrong, .count = 4, .predicate = "x"), "in");
    expect_refused(s, ferry_gather(s, .out = wrong, .type = f32, .in = x, .indices = u, .index_type = u32), "out");
    expect_refused(s, ferry_scatter(s, .out = y, .type = f32, .in = wrong, .indices = u, .index_type = u32), "in");
    expect_refused(s, ferry_gather(s, .out = y, .type = f32, .in = x, .indices = wrong, .index_type = u32), "indices");
    expect_refused(s, ferry_reduce_by_key(s, .out = y, .type = f32, .in = x, .keys = wrong, .key_type = u32), "keys");
    expect_refused(s, ferry_scan_by_key(s, .out = wrong, .type = f32, .in = x, .keys = u, .key_type = u32), "out");
    expect_refused(s, ferry_run_lengths(s, .type = f32, .in = x, .lengths = wrong, .length_type = u32), "lengths");
    expect_refused(s, ferry_search(s, .out = u, .index_type = u32, .type = f32, .in = x, .sorted = wrong), "sorted");
    expect_refused(s, ferry_spmv(s, .out = y, .type = f32, .offsets = wrong, .indices = u, .index_type = u32),
                   "offsets");
    expect_refused(s, ferry_sort_with(s, .type = f32, .keys = wrong, .count = 4), "keys");
    expect_refused(s, ferry_sort_with(s, .type = f32, .keys = x, .value_type = u32, .values = wrong), "values");
    expect_refused(s, ferry_histogram(s, .type = u32, .in = wrong, .counts = u, .bins = 4), "in");
    expect_refused(s, ferry_histogram(s, .type = u32, .in = u, .counts = wrong, .bins = 4), "counts");
    expect_refused(s, ferry_histogram(s, .type = f32, .in = x, .counts = u, .bins = 3, .edges = wrong), "edges");
    expect_refused(s, ferry_gemm(s, 1, 0, .type = f32, .c = wrong, .a = x, .b = x), "c");
    expect_refused(s, ferry_gemm(s, 1, 0, .type = f32, .c = y, .a = wrong, .b = x), "a");
    expect_refused(s, ferry_gemm(s, 1, 0, .type = f32, .c = y, .a = x, .b = wrong), "b");
    expect_refused(s, ferry_gemm(s, 1, 0, .type = FERRY_F16, .c = wrong, .c_type = f32), "c");
    expect_refused(s, ferry_matvec(s, .out = y, .type = f32, .in = wrong, .weights = x), "in");
    expect_refused(s, ferry_matvec(s, .out = y, .type = f32, .in = x, .weights = wrong, .weight_type = FERRY_F16),
                   "weights");
    expect_refused(s, ferry_transpose(s, .type = f32, .out = wrong, .in = x), "out");
    expect_refused(s, ferry_transpose(s, .type = f32, .out = y, .in = wrong), "in");
    expect(wrong[0] == 4 && wrong[3] == 1, "the doubles are as they were");
}

void give_what_converts_to_a_pointer(ferry_stream *s)
{
    struct view {
        float *first;
        operator float *() const
        {
            return first;
        }
    };
    float x[2] = {1, 2}, kept[2] = {7, 7};
    uint64_t chosen = 0;
    size_t room = 1;
    ferry_select(s, .out = kept, .type = FERRY_F32, .in = view{x}, .count = 2, .predicate = "x > 0",
                 .selected = &chosen, .indices = nullptr, .capacity = --room);
    expect(ferry_wait(s) == FERRY_OK && chosen == 2 && kept[0] == 7 && room == 0, "a capacity that is computed as 0");
}

} // namespace

int main()
{
    ferry_device *gpu = ferry_open_with(.memory_limit = 64 << 20, .portable_limits = true);
    ferry_stream *s = ferry_default_stream(gpu);
    ferry_memory_usage usage{};
    expect(ferry_memory_describe(gpu, &usage) == FERRY_OK && usage.budget == 64 << 20, "the options arrive");

    ferry_program *program = ferry_build(gpu, .text = scaling_source("float").c_str(), .name = "scale.cl");
    ferry_kernel *scale = ferry_kernel_get(program, "scale");
    expect(scale != nullptr, "a temporary string lasts for the call");

    std::vector<float> x{1, 2, 3, 4};
    std::array<float, 2> by{2, 1};
    ferry_launch(s, scale, ferry_at_least(x.size()), ferry_inout(x.data(), x.size()), ferry_value(by), x.size());
    expect(ferry_wait(s) == FERRY_OK && x == std::vector<float>{3, 5, 7, 9}, "a launch on a vector");
    expect(dot(s, FERRY_F32, x, {1, 0, 2, 1}) == 26, "the dot product");

    struct job {
        ferry_kernel *kernel;
        std::array<float, 2> by;
    } halve{scale, {0.5f, 0}};
    const auto work = [](const ferry_chunk *chunk, void *user) {
        const job &given = *static_cast<job *>(user);
        return ferry_launch(chunk->stream, given.kernel, ferry_at_least(chunk->count),
                            static_cast<float *>(chunk->arrays[0]), ferry_value(given.by), chunk->count);
    };
    ferry_pipeline(s, .work = work, .user = &halve, .arrays = {ferry_inout(x.data(), x.size())}, .chunk = 3);
    expect(ferry_wait(s) == FERRY_OK && x == std::vector<float>{1.5f, 2.5f, 3.5f, 4.5f}, "a pipeline with a lambda");

    give_doubles_for_every_pointer(s);
    give_what_converts_to_a_pointer(s);

    std::vector<double> wide(4);
    expect(ferry_launch(s, scale, ferry_at_least(4), ferry_inout(wide.data(), 4), ferry_value(by), 4) ==
               FERRY_ERR_INVALID,
           "doubles are refused for floats");
    expect(std::string(ferry_last_error()).find("calls.cpp:") != std::string::npos, "the message names the call");
    expect(ferry_close(gpu) == FERRY_ERR_INVALID, "the close returns the refusal");
    return failures != 0;
}

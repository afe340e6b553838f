/* The calls that take options, with C++'s own containers and temporaries. cpp.py builds and runs it. */
#include <ferry.h>

#include <array>
#include <cstdio>
#include <string>
#include <vector>

namespace
{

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

    std::vector<double> wide(4);
    expect(ferry_launch(s, scale, ferry_at_least(4), ferry_inout(wide.data(), 4), ferry_value(by), 4) ==
               FERRY_ERR_INVALID,
           "doubles are refused for floats");
    expect(std::string(ferry_last_error()).find("calls.cpp:") != std::string::npos, "the message names the call");
    expect(ferry_close(gpu) == FERRY_ERR_INVALID, "the close returns the refusal");
    return failures != 0;
}

/* What the test programs in CUDA share. */
#ifndef FERRY_TESTS_CUDA_TESTING_H
#define FERRY_TESTS_CUDA_TESTING_H

#include <string>
#include <vector>

#include <setjmp.h>
#include <stdarg.h>
#include <stdint.h>
#include <unistd.h>

extern "C" {
#include <cmocka.h>
}
#undef fail /* which C++'s streams have as a member */

#define fail_with(...) (print_error(__VA_ARGS__), print_error("\n"), _fail(__FILE__, __LINE__))
#define TEST(name) static void name(void **)
#define RUN_TESTS(tests) \
    (cmocka_set_test_filter(getenv("FERRY_TEST_ONLY")), cmocka_run_group_tests(tests, NULL, NULL) != 0)

#define assert_cuda(call, expected) assert_string_equal(cudaGetErrorName(call), cudaGetErrorName(expected))
#define assert_ok(call) assert_cuda(call, cudaSuccess)

/* An array in device memory, which a kernel takes as a pointer. */
template <class T> class device_array
{
  public:
    explicit device_array(const std::vector<T> &values) : count(values.size())
    {
        assert_ok(cudaMalloc(&items, count * sizeof(T)));
        assert_ok(cudaMemcpy(items, values.data(), count * sizeof(T), cudaMemcpyHostToDevice));
    }
    explicit device_array(size_t zeros) : device_array(std::vector<T>(zeros))
    {
    }
    device_array(const device_array &) = delete;
    ~device_array()
    {
        cudaFree(items);
    }
    operator T *() const
    {
        return items;
    }
    /* Also fails the test if a launch before it was refused. */
    std::vector<T> read() const
    {
        std::vector<T> values(count);
        assert_ok(cudaGetLastError());
        assert_ok(cudaMemcpy(values.data(), items, count * sizeof(T), cudaMemcpyDeviceToHost));
        return values;
    }

  private:
    T *items = nullptr;
    size_t count;
};

/* What `action` writes to standard output or to standard error. */
template <class Action> std::string written_to(FILE *stream, Action action)
{
    FILE *copy = tmpfile();
    assert_non_null(copy);
    fflush(stream);
    const int kept = dup(fileno(stream));
    dup2(fileno(copy), fileno(stream));
    action();
    fflush(stream);
    dup2(kept, fileno(stream));
    close(kept);
    std::string text;
    rewind(copy);
    for (int next; (next = fgetc(copy)) != EOF;)
        text += (char)next;
    fclose(copy);
    return text;
}

inline void assert_contains(const std::string &whole, const std::string &part)
{
    if (whole.find(part) == std::string::npos)
        fail_with("'%s' is not in '%s'", part.c_str(), whole.c_str());
}

#endif

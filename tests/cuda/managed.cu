/* A program with managed memory, whose kernels store no pointer. On a card, that memory migrates and pointers are not
 * real addresses. It runs once with FERRY_DISCRETE and once without. */
#include "testing.h"

#include <ferry.h>

#include <fstream>
#include <functional>

#include <errno.h>
#include <sys/socket.h>
#include <sys/uio.h>

extern "C" ssize_t __read_chk(int file, void *to, size_t bytes, size_t room);
extern "C" size_t __fread_chk(void *to, size_t room, size_t size, size_t count, FILE *file);

static const int threads = 32;
static const size_t bytes = 16384; /* more than a stream buffers, and less than a socket does */
static const size_t boundary = 2 << 20;

__global__ void add(int *x, ptrdiff_t first, int step)
{
    x[first + threadIdx.x] += step;
}

static const ferry_device_info *opened()
{
    return ferry_device_describe(ferry_stream_device(ferry_cuda_stream(0)));
}

/* Each call is given a buffer that lies across two page ranges, just after a kernel has written it. */
TEST(the_c_library_reads_and_writes_what_a_kernel_has_used)
{
    char *all = nullptr;
    assert_ok(cudaMallocManaged(&all, 2 * boundary));
    int *const x = (int *)(all + boundary - bytes / 2) + 1;
    const int last = bytes / sizeof(int) - threads;
    FILE *stream = tmpfile();
    const int file = fileno(stream);
    const std::string path = "/proc/self/fd/" + std::to_string(file);
    int ends[2];
    assert_int_equal(socketpair(AF_UNIX, SOCK_STREAM, 0, ends), 0);
    iovec parts[] = {{x, 4}, {x + 1, bytes - 4}};
    msghdr message = {};
    message.msg_iov = parts;
    message.msg_iovlen = 2;

#define CALL(expression) [&]() -> size_t { return expression; }
    const std::function<size_t()> pairs[][2] = {
        {CALL(write(file, x, bytes)), CALL(read(file, x, bytes))},
        {CALL(pwrite(file, x, bytes, 0)), CALL(pread(file, x, bytes, 0))},
        {CALL(pwrite64(file, x, bytes, 0)), CALL(__read_chk(file, x, bytes, bytes))},
        {CALL(writev(file, parts, 2)), CALL(readv(file, parts, 2))},
        {CALL(pwritev(file, parts, 2, 0)), CALL(preadv(file, parts, 2, 0))},
        {CALL(send(ends[0], x, bytes, 0)), CALL(recv(ends[1], x, bytes, MSG_WAITALL))},
        {CALL(sendmsg(ends[0], &message, 0)), CALL(recvmsg(ends[1], &message, MSG_WAITALL))},
        {CALL(fwrite(x, bytes / 4, 4, stream) * bytes / 4), CALL(fread(x, 4, bytes / 4, stream) * 4)},
        {CALL(fwrite_unlocked(x, 1, bytes, stream)), CALL(__fread_chk(x, bytes, 1, bytes, stream))},
        {CALL(std::ofstream(path).write((char *)x, bytes).flush() ? bytes : 0),
         CALL(std::ifstream(path).read((char *)x, bytes).gcount())},
    };
    int expected = x[last] = 0;
    for (const auto &pair : pairs) {
        for (const auto &call : pair) {
            add<<<1, threads>>>(x, last, 1);
            assert_ok(cudaDeviceSynchronize());
            fflush(stream);
            rewind(stream);
            lseek(file, 0, SEEK_SET);
            assert_int_equal(call(), bytes);
        }
        add<<<1, threads>>>(x, last, 10);
        assert_ok(cudaDeviceSynchronize());
        assert_int_equal(x[last], expected += 11); /* the read undid the second launch */
    }

    assert_ok(cudaFree(all));
    if (!opened()->has_real_addresses && !opened()->shares_host_memory) {
        assert_int_equal(write(file, x, bytes), -1);
        assert_int_equal(errno, EFAULT);
    }
    fclose(stream);
    close(ends[0]);
    close(ends[1]);
}

/* Launches on `x - first`, which must either add to x or be refused with a message. Returns whether it ran. */
static bool runs_when_shifted(int *x, ptrdiff_t first)
{
    static std::string said; /* a line of source reports an error only once */
    int result = -1;
    assert_ok(cudaMemset(x, 0, threads * sizeof *x));
    said += written_to(stderr, [&] { add<<<1, threads>>>(x - first, first, 7); });
    const bool has_run = cudaGetLastError() == cudaSuccess;
    if (!has_run)
        assert_contains(said, "allocation");
    assert_ok(cudaMemcpy(&result, x + threads - 1, sizeof result, cudaMemcpyDefault));
    assert_int_equal(result, has_run ? 7 : 0);
    return has_run;
}

__device__ int variable[threads];

TEST(a_shifted_pointer_leads_to_its_own_allocation_or_is_refused)
{
    const ptrdiff_t count = 1 << 18, gib = 1 << 28;
    const ferry_device_info *info = opened();
    int *slabs[7];
    for (int i = 0; i < 6; i++)
        assert_ok(i % 2 ? cudaMallocManaged(slabs + i, 4 * count) : cudaMalloc(slabs + i, 4 * count));
    assert_ok(cudaGetSymbolAddress((void **)slabs + 6, variable));
    assert_ok(cudaFree(slabs[0]));
    for (int i = 1; i < 7; i++) {
        for (const ptrdiff_t distance : {(ptrdiff_t)1, count + 1, 2 * count, 4 * count - 5, 8 * gib}) {
            assert_true(runs_when_shifted(slabs[i], distance));
            assert_true(runs_when_shifted(slabs[i], -distance));
        }
        for (const ptrdiff_t first : {8 * gib + count, -9 * gib, 16 * gib, -16 * gib})
            assert_int_equal(runs_when_shifted(slabs[i], first), info->has_real_addresses);
    }
    for (int i = 1; i < 6; i++)
        assert_ok(cudaFree(slabs[i]));
}

TEST(a_pointer_shifted_between_pinned_allocations_is_right_or_refused)
{
    int *x = nullptr, *y = nullptr;
    assert_ok(cudaMallocHost(&x, bytes));
    assert_ok(cudaMallocHost(&y, bytes));
    assert_int_equal(runs_when_shifted(x, 1), opened()->has_zero_copy);
    assert_int_equal(runs_when_shifted(x, x - (y + 5)), opened()->has_zero_copy);
    assert_ok(cudaFreeHost(y));
    assert_true(runs_when_shifted(x, 1) && runs_when_shifted(x, -5));
    assert_ok(cudaFreeHost(x));
}

static size_t reserved_bytes()
{
    size_t pages = 0;
    std::ifstream("/proc/self/statm") >> pages;
    return pages * getpagesize();
}

/* The process has addresses for the margins of about 1,800. */
TEST(shifted_pointers_stay_right_among_many_allocations_and_a_reset_returns_the_addresses)
{
    assert_ok(cudaDeviceReset());
    const bool has_zero_copy = opened()->has_zero_copy;
    const size_t before = reserved_bytes();
    std::vector<int *> on_device(2100), managed(2100);
    const std::string said = written_to(stderr, [&] {
        for (int *&x : managed)
            cudaMallocManaged(&x, threads * sizeof *x);
    });
    assert_int_equal(cudaGetLastError(), has_zero_copy ? cudaSuccess : cudaErrorMemoryAllocation);
    assert_true(has_zero_copy ? said.empty() : said.find("fewer and larger") != std::string::npos);
    for (int *&x : on_device)
        assert_ok(cudaMalloc(&x, threads * sizeof *x));

    for (ptrdiff_t first = 1; first <= (ptrdiff_t)1 << 31; first *= 2) {
        assert_true(runs_when_shifted(on_device[2050], first) && runs_when_shifted(on_device[2050], -first));
        assert_true(runs_when_shifted(managed[1], first));
        if (has_zero_copy)
            assert_true(runs_when_shifted(managed[2050], first) || first > 1);
    }
    if (has_zero_copy) {
        assert_true(runs_when_shifted(managed[2050], managed[2050] - (managed[2060] + 5)));
        assert_ok(cudaMemPrefetchAsync(managed[2050], sizeof(int), 0));
        assert_int_equal(managed[2050][0], 7);
    }
    assert_ok(cudaDeviceReset());
    assert_true(reserved_bytes() < before + ((size_t)16 << 30));
}

static int concurrent_before_open;

TEST(concurrent_access_is_reported_only_where_nothing_migrates)
{
    cudaDeviceProp properties;
    const ferry_device_info *info = opened();
    assert_ok(cudaGetDeviceProperties(&properties, 0));
    assert_int_equal(properties.concurrentManagedAccess, info->shares_host_memory && info->has_flags);
    assert_int_equal(properties.concurrentManagedAccess, concurrent_before_open);
}

int main()
{
    cudaDeviceGetAttribute(&concurrent_before_open, cudaDevAttrConcurrentManagedAccess, 0);
    const CMUnitTest tests[] = {
        cmocka_unit_test(the_c_library_reads_and_writes_what_a_kernel_has_used),
        cmocka_unit_test(a_shifted_pointer_leads_to_its_own_allocation_or_is_refused),
        cmocka_unit_test(a_pointer_shifted_between_pinned_allocations_is_right_or_refused),
        cmocka_unit_test(shifted_pointers_stay_right_among_many_allocations_and_a_reset_returns_the_addresses),
        cmocka_unit_test(concurrent_access_is_reported_only_where_nothing_migrates),
    };
    return RUN_TESTS(tests);
}

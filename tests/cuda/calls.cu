/* The runtime's calls, by the rules of CUDA's documentation. */
#include "testing.h"

#include <ferry.h>

#include <atomic>
#include <memory>
#include <numeric>
#include <thread>

/* Every launch here has blocks of one size, since pocl compiles a kernel again for each. */
static const int threads = 32;

/* x = 10 x + digit, so that the result spells the order of the launches. */
__global__ void append(int *x, int digit)
{
    x[blockIdx.x * blockDim.x + threadIdx.x] = 10 * x[blockIdx.x * blockDim.x + threadIdx.x] + digit;
}

static void append_on(cudaStream_t stream, int *x, int digit)
{
    append<<<1, threads, 0, stream>>>(x, digit);
}

/* Holds a stream back until it is opened. */
struct gate {
    std::atomic<bool> is_open{false};
    explicit gate(cudaStream_t stream)
    {
        assert_ok(cudaLaunchHostFunc(stream, wait, this));
    }
    static void wait(void *self)
    {
        while (!((gate *)self)->is_open)
            usleep(100);
    }
    /* Late enough for work that wrongly does not wait to get ahead. */
    void open_soon()
    {
        usleep(20000);
        is_open = true;
    }
};

/* The test's device, as Ferry describes it. */
static const ferry_device_info *opened()
{
    ferry_pointer_info info;
    device_array<int> x(1);
    assert_int_equal(ferry_pointer_describe((int *)x, &info), FERRY_OK);
    return ferry_device_describe(info.device);
}

#define assert_refused(call, expected, words)                                    \
    do {                                                                         \
        cudaError_t error = cudaSuccess;                                         \
        const std::string message = written_to(stderr, [&] { error = (call); }); \
        assert_cuda(error, expected);                                            \
        assert_cuda(cudaGetLastError(), expected);                               \
        assert_contains(message, "calls.cu:" + std::to_string(__LINE__) + ": "); \
        assert_contains(message, words);                                         \
    } while (0)

TEST(the_device_is_described_in_cudas_terms)
{
    cudaDeviceProp device;
    int count = 0, value = 0;
    assert_ok(cudaGetDeviceCount(&count));
    assert_ok(cudaGetDeviceProperties(&device, 0));
    assert_string_equal(device.name, opened()->name);
    assert_int_equal(device.warpSize, 32);
    assert_in_range(device.maxThreadsPerBlock, 64, 1024);
    assert_ok(cudaDeviceGetAttribute(&value, cudaDevAttrMultiProcessorCount, 0));
    assert_int_equal(value, opened()->compute_units);
    assert_ok(cudaDeviceGetAttribute(&value, cudaDevAttrMaxGridDimY, 0));
    assert_int_equal(value, 65535);
    assert_refused(cudaSetDevice(count), cudaErrorInvalidDevice, "there is no device");
}

TEST(the_default_stream_and_blocking_streams_wait_for_each_other)
{
    device_array<int> x(threads);
    cudaStream_t first, second;
    assert_ok(cudaStreamCreate(&first));
    assert_ok(cudaStreamCreate(&second));
    append_on(0, x, 1);
    gate held(first);
    append_on(first, x, 2);
    append_on(0, x, 3);
    append_on(second, x, 4);
    assert_ok(cudaStreamDestroy(second));
    append_on(cudaStreamLegacy, x, 5);
    append_on(cudaStreamPerThread, x, 6);
    assert_cuda(cudaStreamQuery(0), cudaErrorNotReady);
    held.open_soon();
    assert_int_equal(x.read()[0], 123456);
    assert_ok(cudaStreamDestroy(first));
}

TEST(a_call_on_the_default_stream_orders_the_others_even_if_it_moves_nothing)
{
    device_array<int> x(threads);
    cudaStream_t first, second;
    void *spare = nullptr;
    assert_ok(cudaStreamCreate(&first));
    assert_ok(cudaStreamCreate(&second));
    for (int call = 0; call < 3; call++) {
        gate held(first);
        append_on(first, x, 1);
        const cudaError_t error = call == 0   ? cudaMallocAsync(&spare, 4, 0)
                                  : call == 1 ? cudaStreamAttachMemAsync(0, spare, 0, cudaMemAttachGlobal)
                                              : cudaFreeAsync(spare, 0);
        append_on(second, x, 2);
        held.open_soon();
        assert_ok(cudaDeviceSynchronize());
        assert_ok(error);
    }
    assert_int_equal(x.read()[0], 121212);
    assert_ok(cudaStreamDestroy(first));
    assert_ok(cudaStreamDestroy(second));
}

TEST(a_non_blocking_stream_waits_only_for_events)
{
    device_array<int> x(threads);
    cudaStream_t stream;
    cudaEvent_t event;
    assert_ok(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking));
    assert_ok(cudaEventCreateWithFlags(&event, cudaEventDisableTiming));
    assert_ok(cudaStreamWaitEvent(stream, event));
    gate held(0);
    append_on(stream, x, 1);
    assert_ok(cudaStreamSynchronize(stream));
    append_on(0, x, 2);
    assert_ok(cudaEventRecord(event));
    assert_ok(cudaStreamWaitEvent(stream, event));
    append_on(stream, x, 3);
    assert_cuda(cudaEventQuery(event), cudaErrorNotReady);
    held.open_soon();
    assert_ok(cudaStreamSynchronize(stream));
    assert_int_equal(x.read()[0], 123);
    assert_ok(cudaEventDestroy(event));
    assert_ok(cudaStreamDestroy(stream));
}

TEST(an_event_can_be_recorded_again_and_timed)
{
    cudaEvent_t start, end;
    float milliseconds = -1;
    assert_ok(cudaEventCreate(&start));
    assert_ok(cudaEventCreate(&end));
    assert_refused(cudaEventElapsedTime(&milliseconds, start, end), cudaErrorInvalidResourceHandle, "never recorded");
    for (int pass = 0; pass < 2; pass++) {
        assert_ok(cudaEventRecord(start));
        assert_ok(cudaEventRecord(end));
    }
    assert_ok(cudaEventSynchronize(end));
    assert_ok(cudaEventElapsedTime(&milliseconds, start, end));
    assert_true(milliseconds >= 0);
    assert_ok(cudaEventDestroy(start));
    assert_ok(cudaEventDestroy(end));
}

TEST(ordinary_memory_is_the_programs_again_when_an_asynchronous_copy_returns)
{
    for (const size_t count : {16, 1 << 19}) {
        for (const bool is_held : {false, true}) {
            device_array<int> x(count);
            std::vector<int> values(count, 7), back(count);
            gate held(0);
            std::thread opener([&] { is_held ? held.open_soon() : (void)(held.is_open = true); });
            if (!is_held)
                assert_ok(cudaDeviceSynchronize());
            assert_ok(cudaMemcpyAsync(x, values.data(), count * sizeof(int), cudaMemcpyHostToDevice));
            values.assign(count, 8);
            assert_ok(cudaMemcpyAsync(back.data(), x, count * sizeof(int), cudaMemcpyDeviceToHost));
            assert_true(back == std::vector<int>(count, 7));
            opener.join();
        }
    }
}

TEST(a_refused_call_costs_no_queued_work_and_does_not_stick)
{
    device_array<int> x(threads);
    int values[2 * threads] = {};
    gate held(0);
    append_on(0, x, 1);
    assert_refused(cudaMemcpy(x, values, sizeof values, cudaMemcpyHostToDevice), cudaErrorInvalidValue, "past its end");
    assert_refused(cudaMemcpy(nullptr, values, 4, cudaMemcpyHostToDevice), cudaErrorInvalidValue, "is NULL");
    assert_refused(cudaMemset(values, 0, 4), cudaErrorInvalidValue, "not from cudaMalloc");
    assert_refused(cudaFree(values), cudaErrorInvalidValue, "not from cudaMalloc");
    assert_refused((append<<<1, 2048>>>(x, 9), cudaPeekAtLastError()), cudaErrorInvalidConfiguration, "(2048, 1, 1)");
    assert_refused((append<<<0, 1>>>(x, 9), cudaPeekAtLastError()), cudaErrorInvalidConfiguration, "grid");
    assert_refused((append<<<1, 1, 1 << 30>>>(x, 9), cudaPeekAtLastError()), cudaErrorInvalidValue, "shared memory");
    append_on(0, x, 2);
    held.is_open = true;
    assert_int_equal(x.read()[0], 12);
    void *huge = values;
    assert_refused(cudaMalloc(&huge, (size_t)1 << 46), cudaErrorMemoryAllocation, "TiB");
    assert_null(huge);
}

TEST(a_kernel_takes_a_pointer_into_any_kind_of_memory)
{
    int *device = nullptr, *pinned = nullptr, *managed = nullptr;
    const size_t bytes = (threads + 3) * sizeof(int);
    assert_ok(cudaMallocAsync(&device, bytes, 0));
    assert_ok(cudaMallocHost(&pinned, bytes));
    /* Through a pointer, so that ferry cc sees a program that takes the address of a call. */
    cudaError_t (*const allocate)(void **, size_t, unsigned) = cudaMallocManaged;
    assert_ok(allocate((void **)&managed, bytes, cudaMemAttachGlobal));
    const std::unique_ptr<int, decltype(&cudaFree)> owner(managed, cudaFree);
    const cudaMemoryType types[] = {cudaMemoryTypeDevice, cudaMemoryTypeHost, cudaMemoryTypeManaged};
    int *const pointers[] = {device, pinned, managed};
    for (int i = 0; i < 3; i++) {
        cudaPointerAttributes attributes;
        assert_ok(cudaPointerGetAttributes(&attributes, pointers[i] + 1));
        assert_int_equal(attributes.type, types[i]);
        assert_ok(cudaMemset(pointers[i], 0, bytes));
        int *inside = pointers[i] + 3, digit = 5;
        void *arguments[] = {&inside, &digit};
        assert_ok(cudaLaunchKernel(append, 1, threads, arguments));
    }
    assert_ok(cudaMemPrefetchAsync(managed, bytes, cudaCpuDeviceId));
    int back[4];
    assert_ok(cudaMemcpy(back, device, sizeof back, cudaMemcpyDefault));
    for (const int *values : {back, pinned, managed}) {
        assert_int_equal(values[2], 0);
        assert_int_equal(values[3], 5);
    }
    assert_ok(cudaFreeAsync(device, 0));
    assert_ok(cudaFreeHost(pinned));
}

TEST(boxes_are_copied_and_filled_between_their_pitches)
{
    const cudaExtent size = make_cudaExtent(5, 4, 3);
    unsigned char values[3][4][5], back[3][4][5];
    std::iota(&values[0][0][0], &values[0][0][0] + sizeof values, 0);
    cudaMemcpy3DParms up = {}, down = {};
    assert_ok(cudaMalloc3D(&up.dstPtr, size));
    assert_ok(cudaMemset(up.dstPtr.ptr, 0, up.dstPtr.pitch * 12));
    up.srcPtr = make_cudaPitchedPtr(values, 5, 5, 4);
    up.extent = down.extent = size;
    up.kind = down.kind = cudaMemcpyDefault;
    assert_ok(cudaMemcpy3D(&up));
    char *start = (char *)up.dstPtr.ptr;
    assert_ok(cudaMemset2D(start + 1, up.dstPtr.pitch, 99, 2, 2));
    assert_ok(cudaMemcpy(start + up.dstPtr.pitch * 4 + 1, start + up.dstPtr.pitch * 4, 4, cudaMemcpyDeviceToDevice));
    down.srcPtr = up.dstPtr;
    down.dstPtr = make_cudaPitchedPtr(back, 5, 5, 4);
    assert_ok(cudaMemcpy3D(&down));
    values[0][0][1] = values[0][0][2] = values[0][1][1] = values[0][1][2] = 99;
    memmove(&values[1][0][1], &values[1][0][0], 4);
    assert_memory_equal(back, values, sizeof values);
    assert_refused(cudaMemcpy2D(back, 4, start, 512, 5, 2, cudaMemcpyDefault), cudaErrorInvalidPitchValue, "pitch");
    assert_ok(cudaFree(start));
}

__global__ void reverse_through_shared(int *x, int last)
{
    extern __shared__ int room[];
    room[last - threadIdx.x] = threadIdx.x;
    __syncthreads();
    x[threadIdx.x] = room[last - (threads - 1 - threadIdx.x)];
}

TEST(a_launch_may_have_all_the_shared_memory_that_the_device_reports)
{
    device_array<int> x(threads);
    int bytes = 0;
    assert_ok(cudaDeviceGetAttribute(&bytes, cudaDevAttrMaxSharedMemoryPerBlock, 0));
    reverse_through_shared<<<1, threads, bytes>>>(x, bytes / sizeof(int) - 1);
    assert_int_equal(x.read()[0], threads - 1);
}

__constant__ int factors[3] = {2, 3, 5};
__device__ int products[threads];

__global__ void multiply()
{
    products[threadIdx.x] += factors[0] * factors[1] * factors[2];
}

TEST(variables_are_reached_by_their_symbols_and_start_again_after_a_reset)
{
    const int seven = 7;
    int product = 0;
    int *address = nullptr;
    size_t bytes = 0;
    assert_ok(cudaMemcpyToSymbol(factors, &seven, sizeof seven, sizeof(int)));
    multiply<<<1, threads>>>();
    assert_ok(cudaGetSymbolAddress((void **)&address, products));
    append_on(0, address, 1);
    assert_ok(cudaMemcpyFromSymbol(&product, products, sizeof product, 4 * sizeof(int)));
    assert_int_equal(product, 701);
    assert_ok(cudaGetSymbolSize(&bytes, factors));
    assert_int_equal(bytes, sizeof factors);
    assert_refused(cudaMemcpyToSymbol(factors, &seven, 4, sizeof factors), cudaErrorInvalidValue, "past its end");
    assert_refused(cudaMemcpyToSymbol("factors", &seven, sizeof seven), cudaErrorInvalidSymbol, "the variable itself");

    cudaEvent_t event;
    assert_ok(cudaEventCreate(&event));
    assert_ok(cudaEventRecord(event));
    assert_ok(cudaDeviceReset());
    assert_ok(cudaEventDestroy(event));
    multiply<<<1, threads>>>();
    assert_ok(cudaMemcpyFromSymbol(&product, products, sizeof product));
    assert_int_equal(product, 30);
}

__global__ void speak(int number)
{
    if (threadIdx.x == 3)
        printf("%d %5.2f|%-4s|%*lld %zu %hhx %c 100%%\n", number, 2.5f, "ab", 12, 1LL << 33, sizeof(long), 0x1FF, 'z');
    assert(number >= 0);
}

TEST(kernels_print_at_the_next_wait)
{
    cudaStream_t stream;
    assert_ok(cudaStreamCreate(&stream));
    const std::string printed = written_to(stdout, [&] {
        speak<<<1, threads, 0, stream>>>(1);
        cudaStreamDestroy(stream);
        speak<<<1, threads>>>(2);
        cudaDeviceSynchronize();
    });
    assert_string_equal(printed.c_str(),
                        "1  2.50|ab  |  8589934592 8 ff z 100%\n2  2.50|ab  |  8589934592 8 ff z 100%\n");
}

__global__ void speak_twice(int number)
{
    printf("a %d\n", number);
    printf("b %d\n", number);
#pragma clang diagnostic push
#pragma clang diagnostic ignored "-Wformat"
    printf("%d%, %s %y %d\n", number, "c", 3);
    printf("5% d\n");
#pragma clang diagnostic pop
}

TEST(a_lone_thread_prints_each_line_once_whatever_its_format)
{
    const std::string printed = written_to(stdout, [&] {
        speak_twice<<<1, 1>>>(1);
        cudaDeviceSynchronize();
    });
    assert_string_equal(printed.c_str(), "a 1\nb 1\n1%, c %y 3\n5 0\n");
}

TEST(a_failed_assertion_lasts_until_a_reset)
{
    void *pointer = nullptr;
    void *earlier = nullptr;
    cudaEvent_t event;
    cudaError_t error = cudaSuccess;
    assert_ok(cudaMalloc(&earlier, 4));
    assert_ok(cudaEventCreate(&event));
    const std::string message = written_to(stderr, [&] {
        written_to(stdout, [&] {
            speak<<<1, threads>>>(-1);
            cudaEventRecord(event);
            error = cudaDeviceSynchronize();
        });
    });
    assert_cuda(error, cudaErrorAssert);
    assert_contains(message, "number >= 0");
    assert_cuda(cudaMalloc(&pointer, 4), cudaErrorAssert);
    assert_cuda(cudaEventSynchronize(event), cudaErrorAssert);
    assert_cuda(cudaEventQuery(event), cudaErrorAssert);
    assert_cuda(cudaFree(earlier), cudaErrorAssert);
    assert_ok(cudaEventDestroy(event));
    assert_ok(cudaDeviceReset());
    cudaGetLastError();
    assert_ok(cudaFree(nullptr));
}

TEST(a_capture_across_two_streams_runs_at_each_launch)
{
    device_array<int> x(threads);
    cudaStream_t origin, branch;
    cudaEvent_t event;
    cudaGraph_t graph;
    cudaGraphExec_t executable;
    int calls = 0;
    assert_ok(cudaStreamCreate(&origin));
    assert_ok(cudaStreamCreate(&branch));
    assert_ok(cudaEventCreate(&event));
    assert_ok(cudaStreamBeginCapture(origin, cudaStreamCaptureModeGlobal));
    append_on(origin, x, 1);
    assert_ok(cudaEventRecord(event, origin));
    assert_ok(cudaStreamWaitEvent(branch, event));
    append_on(branch, x, 2);
    assert_ok(cudaLaunchHostFunc(
        branch, [](void *count) { ++*(int *)count; }, &calls));
    assert_ok(cudaEventRecord(event, branch));
    assert_ok(cudaStreamWaitEvent(origin, event));
    speak<<<1, threads, 0, origin>>>(7);
    assert_ok(cudaStreamEndCapture(origin, &graph));
    assert_ok(cudaGraphInstantiate(&executable, graph, nullptr, nullptr, 0));
    assert_ok(cudaGraphDestroy(graph));
    assert_int_equal(x.read()[0], 0);

    const std::string printed = written_to(stdout, [&] {
        cudaGraphLaunch(executable, branch);
        append_on(0, x, 3);
        cudaGraphLaunch(executable, 0);
        cudaGraphExecDestroy(executable);
    });
    assert_int_equal(x.read()[0], 12312);
    assert_int_equal(calls, 2);
    assert_contains(printed, "100%\n7 ");

    assert_ok(cudaStreamBeginCapture(origin, cudaStreamCaptureModeGlobal));
    assert_refused(cudaStreamSynchronize(origin), cudaErrorStreamCaptureUnsupported, "capturing");
    assert_refused(cudaMemset(x, 0, 4), cudaErrorStreamCaptureImplicit, "capturing");
    assert_refused(cudaStreamEndCapture(origin, &graph), cudaErrorStreamCaptureInvalidated, "during the capture");
    append_on(origin, x, 4);
    assert_int_equal(x.read()[0], 123124);
    assert_ok(cudaEventDestroy(event));
    assert_ok(cudaStreamDestroy(origin));
    assert_ok(cudaStreamDestroy(branch));
}

TEST(ferrys_own_calls_take_cudas_memory_and_keep_its_order)
{
    device_array<int> x(threads);
    cudaStream_t stream;
    const int four = 4;
    assert_ok(cudaStreamCreate(&stream));
    gate held(0);
    append_on(0, x, 1);
    assert_int_equal(ferry_fill(ferry_cuda_stream(stream), x, &four, sizeof four, threads), FERRY_OK);
    append_on(0, x, 2);
    held.open_soon();
    assert_int_equal(x.read()[0], 42);
    assert_ok(cudaStreamDestroy(stream));
}

TEST(threads_keep_their_own_errors_and_streams)
{
    device_array<int> x(4 * threads);
    std::vector<std::thread> workers;
    std::atomic<int> failures{0};
    assert_refused(cudaFree(&failures), cudaErrorInvalidValue, "not from");
    for (int i = 0; i < 4; i++) {
        /* Oclgrind cannot run kernels for two threads at once. */
        if (i > 0 && opened()->kind == FERRY_SIMULATOR)
            workers.back().join();
        workers.emplace_back([&, i] {
            for (int digit = 1; digit <= 8; digit++)
                append_on(digit % 3 ? cudaStreamPerThread : 0, x + i * threads, digit);
            failures += cudaStreamSynchronize(cudaStreamPerThread) != cudaSuccess || cudaGetLastError() != cudaSuccess;
        });
    }
    for (std::thread &worker : workers)
        if (worker.joinable())
            worker.join();
    assert_int_equal(failures, 0);
    assert_true(x.read() == std::vector<int>(4 * threads, 12345678));
}

TEST(an_asynchronous_copy_within_the_host_is_done_when_it_returns)
{
    int *pinned = nullptr;
    assert_ok(cudaMallocHost(&pinned, 2 * sizeof(int)));
    pinned[0] = 5, pinned[1] = 0;
    gate held(0);
    std::thread opener([&] { held.open_soon(); });
    assert_ok(cudaMemcpyAsync(pinned + 1, pinned, sizeof(int), cudaMemcpyHostToHost));
    const int copied = pinned[1];
    opener.join();
    assert_int_equal(copied, 5);
    assert_ok(cudaFreeHost(pinned));
}

TEST(a_small_source_may_be_reused_behind_a_host_function_of_ferrys)
{
    device_array<int> x(1);
    std::vector<int> value{7};
    const auto nap = [](void *) { usleep(20000); };
    assert_ok(cudaStreamSynchronize(0));
    assert_int_equal(ferry_defer(ferry_cuda_stream(0), nap, nullptr), FERRY_OK);
    assert_ok(cudaMemcpyAsync(x, value.data(), sizeof(int), cudaMemcpyHostToDevice));
    value[0] = 8;
    assert_int_equal(x.read()[0], 7);
}

TEST(a_stream_is_refused_once_it_is_destroyed_or_its_device_is_reset)
{
    cudaStream_t destroyed, reset, fresh;
    assert_ok(cudaStreamCreate(&destroyed));
    assert_ok(cudaStreamCreate(&reset));
    assert_ok(cudaStreamDestroy(destroyed));
    assert_ok(cudaHostRegister(&fresh, sizeof fresh, 0));
    assert_ok(cudaDeviceReset());
    assert_refused(cudaHostUnregister(&fresh), cudaErrorHostMemoryNotRegistered, "not the start");
    assert_ok(cudaStreamCreate(&fresh));
    assert_refused(cudaStreamDestroy(destroyed), cudaErrorInvalidResourceHandle, "was destroyed");
    assert_refused(cudaStreamSynchronize(reset), cudaErrorInvalidResourceHandle, "cudaDeviceReset");
    assert_refused(cudaStreamDestroy(reset), cudaErrorInvalidResourceHandle, "cudaDeviceReset");
    assert_ok(cudaStreamDestroy(fresh));
}

TEST(an_event_can_be_recorded_while_another_thread_waits_for_it)
{
    cudaEvent_t event;
    assert_ok(cudaEventCreate(&event));
    gate held(0);
    assert_ok(cudaEventRecord(event));
    cudaError_t waited = cudaErrorUnknown;
    std::thread waiter([&] { waited = cudaEventSynchronize(event); });
    usleep(20000);
    assert_ok(cudaEventRecord(event));
    held.is_open = true;
    waiter.join();
    assert_ok(waited);
    assert_ok(cudaEventSynchronize(event));
    assert_ok(cudaEventDestroy(event));
}

TEST(registered_memory_is_copied_in_stream_order_until_it_is_unregistered)
{
    device_array<int> x(threads);
    std::vector<int> host(2 * threads, 1);
    int *const in = host.data(), *const out = in + threads;
    const size_t bytes = threads * sizeof(int);
    cudaPointerAttributes attributes;
    assert_ok(cudaHostRegister(in, 2 * bytes, cudaHostRegisterDefault));
    assert_refused(cudaHostRegister(out, 4, 0), cudaErrorHostMemoryAlreadyRegistered, "already");
    assert_refused((append<<<1, threads>>>(out, 1), cudaPeekAtLastError()), cudaErrorInvalidDevicePointer, "HostAlloc");
    assert_ok(cudaPointerGetAttributes(&attributes, out));
    assert_int_equal(attributes.type, cudaMemoryTypeHost);

    gate held(0);
    assert_ok(cudaMemcpyAsync(x, in, bytes, cudaMemcpyHostToDevice));
    assert_ok(cudaMemcpyAsync(out, x, bytes, cudaMemcpyDeviceToHost));
    assert_ok(cudaMemsetAsync(in, 0, bytes));
    in[0] = 7;
    held.is_open = true;
    assert_ok(cudaHostUnregister(in));
    assert_true(out[0] == 7 && out[1] == 1 && in[0] == 0);
    assert_refused(cudaHostUnregister(in), cudaErrorHostMemoryNotRegistered, "not the start");
}

int main()
{
    const CMUnitTest tests[] = {
        cmocka_unit_test(the_device_is_described_in_cudas_terms),
        cmocka_unit_test(the_default_stream_and_blocking_streams_wait_for_each_other),
        cmocka_unit_test(a_call_on_the_default_stream_orders_the_others_even_if_it_moves_nothing),
        cmocka_unit_test(a_non_blocking_stream_waits_only_for_events),
        cmocka_unit_test(an_event_can_be_recorded_again_and_timed),
        cmocka_unit_test(ordinary_memory_is_the_programs_again_when_an_asynchronous_copy_returns),
        cmocka_unit_test(a_refused_call_costs_no_queued_work_and_does_not_stick),
        cmocka_unit_test(a_kernel_takes_a_pointer_into_any_kind_of_memory),
        cmocka_unit_test(boxes_are_copied_and_filled_between_their_pitches),
        cmocka_unit_test(a_launch_may_have_all_the_shared_memory_that_the_device_reports),
        cmocka_unit_test(variables_are_reached_by_their_symbols_and_start_again_after_a_reset),
        cmocka_unit_test(kernels_print_at_the_next_wait),
        cmocka_unit_test(a_lone_thread_prints_each_line_once_whatever_its_format),
        cmocka_unit_test(a_failed_assertion_lasts_until_a_reset),
        cmocka_unit_test(a_capture_across_two_streams_runs_at_each_launch),
        cmocka_unit_test(ferrys_own_calls_take_cudas_memory_and_keep_its_order),
        cmocka_unit_test(threads_keep_their_own_errors_and_streams),
        cmocka_unit_test(an_asynchronous_copy_within_the_host_is_done_when_it_returns),
        cmocka_unit_test(a_small_source_may_be_reused_behind_a_host_function_of_ferrys),
        cmocka_unit_test(a_stream_is_refused_once_it_is_destroyed_or_its_device_is_reset),
        cmocka_unit_test(an_event_can_be_recorded_while_another_thread_waits_for_it),
        cmocka_unit_test(registered_memory_is_copied_in_stream_order_until_it_is_unregistered),
    };
    return RUN_TESTS(tests);
}

/* Every kind of memory, and the copies between them. */
#include "checks.h"

#include <string.h>

static const char source[] = "kernel void mix_in(global uint *out, global const uint *in, uint n)\n"
                             "{\n"
                             "    const uint i = get_global_id(0);\n"
                             "    if (i < n)\n"
                             "        out[i] = 3 * in[i] + i;\n"
                             "}\n";

static const char echo_source[] = "#include <ferry/flags.h>\n"
                                  "kernel void echo(global uint *words)\n"
                                  "{\n"
                                  "    words[64] = words[65] + 1;\n"
                                  "    ferry_flag_set(words, 1);\n"
                                  "}\n";

static size_t bytes_of(const fixture *test)
{
    return test->count * sizeof(uint32_t);
}

static ferry_kernel *mixer(const fixture *test)
{
    return ferry_kernel_get(ferry_build(test->device, .text = source, .name = "selftest.cl"), "mix_in");
}

static void expect_mixed(fixture *test, const uint32_t *from, size_t count)
{
    for (size_t i = 0; i < count; i++)
        test->expected[i] = 3 * from[i] + (uint32_t)i;
}

static ferry_status check_host_arrays(fixture *test)
{
    ferry_kernel *mix = mixer(test);
    const size_t counts[] = {1, 1001, test->count};
    for (size_t i = 0; i < COUNT_OF(counts); i++) {
        const size_t n = counts[i];
        expect_mixed(test, test->in + test->count - n, n);
        ferry_launch(test->stream, mix, ferry_at_least(test->count), ferry_out(test->out, n),
                     ferry_in(test->in + test->count - n, n), n);
        TRY(check_compare(test, "a kernel on host arrays", n));
    }
    return FERRY_OK;
}

static ferry_status check_device(fixture *test)
{
    ferry_kernel *mix = mixer(test);
    uint32_t *a = ferry_alloc(test->device, FERRY_MEM_DEVICE, bytes_of(test));
    uint32_t *b = ferry_scratch(test->stream, bytes_of(test));
    if (!mix || !a || !b)
        return ferry_last_status();
    memcpy(test->expected, test->in, bytes_of(test));
    ferry_copy(test->stream, a, test->in, bytes_of(test));
    ferry_copy(test->stream, b, a, bytes_of(test));
    ferry_copy(test->stream, test->out, b, bytes_of(test));
    TRY(check_compare(test, "copies up, across and down", test->count));

    const size_t n = test->count - 3;
    expect_mixed(test, test->in + 3, n);
    ferry_launch(test->stream, mix, ferry_at_least(n), b + 1, a + 3, n);
    ferry_copy(test->stream, test->out, b + 1, n * sizeof *b);
    return check_compare(test, "a kernel on pointers into allocations", n);
}

static ferry_status check_fills_and_boxes(fixture *test)
{
    enum {
        WIDTH = 101,
        ROWS = 37,
        COLUMNS = 53,
        CORNER = 2 * WIDTH + 5,
        AREA = 40 * WIDTH
    };
    uint32_t *image = ferry_alloc(test->device, FERRY_MEM_DEVICE, AREA * sizeof *image);
    if (!image)
        return ferry_last_status();
    for (size_t i = 0; i < AREA; i++)
        test->expected[i] = test->in[i % 4];
    for (size_t i = 0; i < 99; i++)
        test->expected[1 + i] = test->in[i % 3];
    ferry_fill(test->stream, image, test->in, 4 * sizeof *image, AREA / 4);
    ferry_fill(test->stream, image + 1, test->in, 3 * sizeof *image, 33);
    ferry_copy(test->stream, test->out, image, AREA * sizeof *image);
    TRY(check_compare(test, "fills", AREA));

    for (size_t i = 0; i < (size_t)ROWS * COLUMNS; i++)
        test->expected[CORNER + i / COLUMNS * WIDTH + i % COLUMNS] = test->in[i];
    ferry_copy_strided(test->stream, .to = image + CORNER, .from = test->in, .row_bytes = COLUMNS * sizeof *image,
                       .rows = ROWS, .to_row_pitch = WIDTH * sizeof *image);
    ferry_copy(test->stream, test->out, image, AREA * sizeof *image);
    return check_compare(test, "a strided copy", AREA);
}

static ferry_status check_pinned(fixture *test)
{
    uint32_t *pinned = ferry_alloc(test->device, FERRY_MEM_PINNED, bytes_of(test));
    uint32_t *resident = ferry_alloc(test->device, FERRY_MEM_DEVICE, bytes_of(test));
    if (!pinned || !resident)
        return ferry_last_status();
    memcpy(pinned, test->in, bytes_of(test));
    expect_mixed(test, test->in, test->count);
    ferry_copy(test->stream, resident, pinned, bytes_of(test));
    ferry_launch(test->stream, mixer(test), ferry_at_least(test->count), resident, resident, test->count);
    TRY(ferry_copy_wait(test->stream, pinned, resident, bytes_of(test)));
    memcpy(test->out, pinned, bytes_of(test));
    return check_compare(test, "copies from and to pinned memory", test->count);
}

/* Twice, since a stale copy shows only once the host has written again. */
static ferry_status alternate_host_and_device(fixture *test, uint32_t *shared, bool is_mirror)
{
    ferry_kernel *mix = mixer(test);
    if (!mix || !shared)
        return ferry_last_status();
    for (size_t turn = 0; turn < 2; turn++) {
        const size_t n = test->count - turn;
        memcpy(shared, test->in + turn, n * sizeof *shared);
        if (is_mirror)
            TRY(ferry_invalidate(shared, bytes_of(test)));
        expect_mixed(test, test->in + turn, n);
        ferry_launch(test->stream, mix, ferry_at_least(n), shared, shared, n);
        TRY(ferry_wait(test->stream));
        if (is_mirror)
            TRY(ferry_bring_to_host(shared, bytes_of(test), FERRY_HOST_WRITES));
        memmove(test->out, shared, n * sizeof *shared);
        TRY(check_compare(test, turn == 0 ? "the first turn" : "the second turn", n));
    }
    return FERRY_OK;
}

static ferry_status check_mapped(fixture *test)
{
    return alternate_host_and_device(test, ferry_alloc(test->device, FERRY_MEM_MAPPED, bytes_of(test)), false);
}

static ferry_status check_managed(fixture *test)
{
    return alternate_host_and_device(
        test, ferry_alloc_with(test->device, .kind = FERRY_MEM_MANAGED, .bytes = bytes_of(test), .block_bytes = 65536),
        false);
}

static ferry_status check_mirror(fixture *test)
{
    TRY(ferry_mirror(test->device, .host = test->out, .bytes = bytes_of(test)));
    TRY(alternate_host_and_device(test, test->out, true));
    return ferry_unmirror(test->out);
}

static ferry_status check_streams(fixture *test)
{
    ferry_kernel *mix = mixer(test);
    ferry_stream *other = ferry_stream_create(test->device);
    uint32_t *data = ferry_alloc(test->device, FERRY_MEM_DEVICE, bytes_of(test));
    if (!mix || !other || !data)
        return ferry_last_status();
    expect_mixed(test, test->in, test->count);
    ferry_copy(other, data, test->in, bytes_of(test));
    ferry_launch(other, mix, ferry_at_least(test->count), data, data, test->count);
    ferry_after(test->stream, ferry_record(other));
    ferry_copy(test->stream, test->out, data, bytes_of(test));
    return check_compare(test, "a copy behind another stream's event", test->count);
}

static ferry_status check_flags(fixture *test)
{
    if (!test->info->has_flags)
        return check_skip(test, "the device has no flags");
    ferry_kernel *echo = ferry_kernel_get(ferry_build(test->device, .text = echo_source, .name = "echo.cl"), "echo");
    uint32_t *words = ferry_alloc(test->device, FERRY_MEM_MAPPED, 128 * sizeof *words);
    if (!echo || !words)
        return ferry_last_status();
    memset(words, 0, 128 * sizeof *words);
    words[65] = test->in[0];
    TRY(ferry_launch(test->stream, echo, ferry_exactly(1), words));
    const ferry_status status = ferry_flag_wait(words, 1, 30);
    TRY(status == FERRY_PENDING ? failure(FERRY_ERR_DRIVER, "the kernel's flag never reached the host") : status);
    test->out[0] = words[64];
    test->expected[0] = test->in[0] + 1;
    return check_compare(test, "what a kernel wrote before its flag", 1);
}

const check memory_checks[] = {
    {"host", check_host_arrays},     {"device", check_device},
    {"fill", check_fills_and_boxes}, {"pinned", check_pinned},
    {"mapped", check_mapped},        {"managed", check_managed},
    {"mirror", check_mirror},        {"streams", check_streams},
    {"flags", check_flags},          {0},
};

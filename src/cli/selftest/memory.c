/* Every kind of memory, and the copies between them. */
#include "trial.h"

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

static size_t bytes_of(const trial *on)
{
    return on->count * sizeof(uint32_t);
}

static ferry_kernel *mixer(const trial *on)
{
    return ferry_kernel_get(ferry_build(on->device, .text = source, .name = "selftest.cl"), "mix_in");
}

static void expect_mixed(trial *on, const uint32_t *from, size_t count)
{
    for (size_t i = 0; i < count; i++)
        on->expected[i] = 3 * from[i] + (uint32_t)i;
}

static ferry_status check_shipping(trial *on)
{
    ferry_kernel *mix = mixer(on);
    const size_t counts[] = {1, 1001, on->count};
    for (size_t i = 0; i < COUNT_OF(counts); i++) {
        const size_t n = counts[i];
        expect_mixed(on, on->in + on->count - n, n);
        ferry_launch(on->stream, mix, ferry_at_least(on->count), ferry_out(on->out, n),
                     ferry_in(on->in + on->count - n, n), n);
        TRY(trial_compare(on, "a kernel on host arrays", n));
    }
    return FERRY_OK;
}

static ferry_status check_device(trial *on)
{
    ferry_kernel *mix = mixer(on);
    uint32_t *a = ferry_alloc(on->device, FERRY_MEM_DEVICE, bytes_of(on));
    uint32_t *b = ferry_scratch(on->stream, bytes_of(on));
    if (!mix || !a || !b)
        return ferry_last_status();
    memcpy(on->expected, on->in, bytes_of(on));
    ferry_copy(on->stream, a, on->in, bytes_of(on));
    ferry_copy(on->stream, b, a, bytes_of(on));
    ferry_copy(on->stream, on->out, b, bytes_of(on));
    TRY(trial_compare(on, "copies up, across and down", on->count));

    const size_t n = on->count - 3;
    expect_mixed(on, on->in + 3, n);
    ferry_launch(on->stream, mix, ferry_at_least(n), b + 1, a + 3, n);
    ferry_copy(on->stream, on->out, b + 1, n * sizeof *b);
    return trial_compare(on, "a kernel on pointers into allocations", n);
}

static ferry_status check_fills_and_boxes(trial *on)
{
    enum {
        WIDTH = 101,
        ROWS = 37,
        COLUMNS = 53,
        CORNER = 2 * WIDTH + 5,
        AREA = 40 * WIDTH
    };
    uint32_t *image = ferry_alloc(on->device, FERRY_MEM_DEVICE, AREA * sizeof *image);
    if (!image)
        return ferry_last_status();
    for (size_t i = 0; i < AREA; i++)
        on->expected[i] = on->in[i % 4];
    for (size_t i = 0; i < 99; i++)
        on->expected[1 + i] = on->in[i % 3];
    ferry_fill(on->stream, image, on->in, 4 * sizeof *image, AREA / 4);
    ferry_fill(on->stream, image + 1, on->in, 3 * sizeof *image, 33);
    ferry_copy(on->stream, on->out, image, AREA * sizeof *image);
    TRY(trial_compare(on, "fills", AREA));

    for (size_t i = 0; i < (size_t)ROWS * COLUMNS; i++)
        on->expected[CORNER + i / COLUMNS * WIDTH + i % COLUMNS] = on->in[i];
    ferry_copy_strided(on->stream, .to = image + CORNER, .from = on->in, .row_bytes = COLUMNS * sizeof *image,
                       .rows = ROWS, .to_row_pitch = WIDTH * sizeof *image);
    ferry_copy(on->stream, on->out, image, AREA * sizeof *image);
    return trial_compare(on, "a strided copy", AREA);
}

static ferry_status check_pinned(trial *on)
{
    uint32_t *pinned = ferry_alloc(on->device, FERRY_MEM_PINNED, bytes_of(on));
    uint32_t *resident = ferry_alloc(on->device, FERRY_MEM_DEVICE, bytes_of(on));
    if (!pinned || !resident)
        return ferry_last_status();
    memcpy(pinned, on->in, bytes_of(on));
    expect_mixed(on, on->in, on->count);
    ferry_copy(on->stream, resident, pinned, bytes_of(on));
    ferry_launch(on->stream, mixer(on), ferry_at_least(on->count), resident, resident, on->count);
    TRY(ferry_copy_wait(on->stream, pinned, resident, bytes_of(on)));
    memcpy(on->out, pinned, bytes_of(on));
    return trial_compare(on, "copies from and to pinned memory", on->count);
}

/* Twice, since a stale copy shows only once the host has written again. */
static ferry_status take_turns(trial *on, uint32_t *shared, bool is_mirror)
{
    ferry_kernel *mix = mixer(on);
    if (!mix || !shared)
        return ferry_last_status();
    for (size_t turn = 0; turn < 2; turn++) {
        const size_t n = on->count - turn;
        memcpy(shared, on->in + turn, n * sizeof *shared);
        if (is_mirror)
            TRY(ferry_invalidate(shared, bytes_of(on)));
        expect_mixed(on, on->in + turn, n);
        ferry_launch(on->stream, mix, ferry_at_least(n), shared, shared, n);
        TRY(ferry_wait(on->stream));
        if (is_mirror)
            TRY(ferry_bring_to_host(shared, bytes_of(on), FERRY_HOST_WRITES));
        memmove(on->out, shared, n * sizeof *shared);
        TRY(trial_compare(on, turn == 0 ? "the first turn" : "the second turn", n));
    }
    return FERRY_OK;
}

static ferry_status check_mapped(trial *on)
{
    return take_turns(on, ferry_alloc(on->device, FERRY_MEM_MAPPED, bytes_of(on)), false);
}

static ferry_status check_managed(trial *on)
{
    return take_turns(
        on, ferry_alloc_with(on->device, .kind = FERRY_MEM_MANAGED, .bytes = bytes_of(on), .block_bytes = 65536),
        false);
}

static ferry_status check_mirror(trial *on)
{
    TRY(ferry_mirror(on->device, .host = on->out, .bytes = bytes_of(on)));
    TRY(take_turns(on, on->out, true));
    return ferry_unmirror(on->out);
}

static ferry_status check_streams(trial *on)
{
    ferry_kernel *mix = mixer(on);
    ferry_stream *other = ferry_stream_create(on->device);
    uint32_t *data = ferry_alloc(on->device, FERRY_MEM_DEVICE, bytes_of(on));
    if (!mix || !other || !data)
        return ferry_last_status();
    expect_mixed(on, on->in, on->count);
    ferry_copy(other, data, on->in, bytes_of(on));
    ferry_launch(other, mix, ferry_at_least(on->count), data, data, on->count);
    ferry_after(on->stream, ferry_record(other));
    ferry_copy(on->stream, on->out, data, bytes_of(on));
    return trial_compare(on, "a copy behind another stream's event", on->count);
}

static ferry_status check_flags(trial *on)
{
    if (!on->info->has_flags)
        return trial_skip(on, "the device has no flags");
    ferry_kernel *echo = ferry_kernel_get(ferry_build(on->device, .text = echo_source, .name = "echo.cl"), "echo");
    uint32_t *words = ferry_alloc(on->device, FERRY_MEM_MAPPED, 128 * sizeof *words);
    if (!echo || !words)
        return ferry_last_status();
    memset(words, 0, 128 * sizeof *words);
    words[65] = on->in[0];
    TRY(ferry_launch(on->stream, echo, ferry_exactly(1), words));
    const ferry_status status = ferry_flag_wait(words, 1, 30);
    TRY(status == FERRY_PENDING ? failure(FERRY_ERR_DRIVER, "the kernel's flag never reached the host") : status);
    on->out[0] = words[64];
    on->expected[0] = on->in[0] + 1;
    return trial_compare(on, "what a kernel wrote before its flag", 1);
}

const check memory_checks[] = {
    {"host", check_shipping},        {"device", check_device},
    {"fill", check_fills_and_boxes}, {"pinned", check_pinned},
    {"mapped", check_mapped},        {"managed", check_managed},
    {"mirror", check_mirror},        {"streams", check_streams},
    {"flags", check_flags},          {0},
};

/* Faults while managed memory and mirrors move. */
#include "base/numbers.h"
#include "faults/allocator.h"
#include "faults/sweep.h"
#include "interop/application.h"

#include <string.h>

enum {
    PART = 16 * 1024, /* words in a block */
    PARTS = 3,
    COUNT = PARTS * PART
};

static ferry_kernel *build_triple(ferry_device *gpu)
{
    const char *source = "kernel void triple(global uint *out, global const uint *in)\n"
                         "{ out[get_global_id(0)] = 3 * in[get_global_id(0)]; }";
    return ferry_kernel_get(ferry_build_text(gpu, source, NULL), "triple");
}

/* A part at a time, so that a tight budget evicts. The host's copy of a part that failed must stay as it was. */
static ferry_status triple_parts(ferry_device *gpu, uint32_t *out, const uint32_t *in)
{
    ferry_stream *on = ferry_default_stream(gpu);
    ferry_kernel *triple = build_triple(gpu);
    for (size_t at = 0; at < COUNT; at += PART)
        ferry_launch(on, triple, ferry_with_block(ferry_exactly(PART), 64), ferry_out(out + at, PART),
                     ferry_in(in + at, PART));
    const ferry_status status = ferry_wait(on);
    const ferry_status brought = ferry_bring_to_host(out, COUNT * sizeof *out, FERRY_HOST_READS);
    return brought == FERRY_OK ? expect_multiples(status, out, COUNT, 3) : brought;
}

static ferry_status triple_in(ferry_device *gpu, ferry_memory_kind kind)
{
    const size_t bytes = COUNT * sizeof(uint32_t);
    const size_t block = kind == FERRY_MEM_MANAGED ? PART * sizeof(uint32_t) : 0;
    uint32_t *in = ferry_alloc_with(gpu, .kind = kind, .bytes = bytes, .block_bytes = block);
    uint32_t *out = in ? ferry_alloc_with(gpu, .kind = kind, .bytes = bytes, .block_bytes = block) : NULL;
    ferry_status status = out ? FERRY_OK : ferry_last_status();
    if (out) {
        memcpy(in, input_words(), bytes);
        memcpy(out, output_words(COUNT), bytes);
        status = triple_parts(gpu, out, in);
    }
    ferry_free(in);
    ferry_free(out);
    return status;
}

static ferry_status triple_managed(ferry_device *gpu, ferry_device *unused)
{
    (void)unused;
    return triple_in(gpu, FERRY_MEM_MANAGED);
}

static ferry_status triple_mapped(ferry_device *gpu, ferry_device *unused)
{
    (void)unused;
    return triple_in(gpu, FERRY_MEM_MAPPED);
}

TEST(managed_memory)
{
    sweep((scenario){triple_managed, .first = "discrete"});
}

TEST(managed_memory_that_is_evicted)
{
    sweep((scenario){triple_managed, "discrete", .memory_limit = 128 * KIB});
}

TEST(mapped_memory)
{
    sweep((scenario){triple_mapped, .first = "discrete"});
}

static ferry_status triple_into_a_mirror(ferry_device *gpu, ferry_device *unused)
{
    (void)unused;
    ferry_pointer_info info;
    uint32_t *out = output_words(0);
    /* A mirror stays if letting go of it failed. */
    if (ferry_pointer_describe(out, &info) == FERRY_OK && info.kind == FERRY_MEM_MIRRORED)
        ferry_unmirror(out);
    const ferry_status mirrored = ferry_mirror(gpu, .host = output_words(COUNT), .bytes = COUNT * sizeof *out);
    if (mirrored != FERRY_OK)
        return mirrored;
    const ferry_status status = triple_parts(gpu, out, input_words());
    const ferry_status let_go = ferry_unmirror(out);
    return let_go == FERRY_OK ? status : let_go;
}

TEST(a_mirror)
{
    sweep((scenario){triple_into_a_mirror, .first = "discrete"});
}

/* The second call finds a place on the device ready, so the memory is prepared before the call fails to be queued. */
TEST(a_call_that_cannot_be_queued_leaves_the_hosts_data)
{
    ferry_device *gpu = ferry_open("discrete");
    ferry_stream *on = ferry_default_stream(gpu);
    int *values = ferry_alloc(gpu, FERRY_MEM_MANAGED, PART * sizeof *values);
    const int stale = 1;
    assert_ok(ferry_opencl_call(on, raw_fill, NULL, ferry_out(values, PART), ferry_value(stale)));
    assert_ok(ferry_wait(on));
    values[0] = 2;

    allocator_fail(1, false);
    const ferry_status status = ferry_opencl_call(on, raw_fill, NULL, ferry_out(values, PART), ferry_value(stale));
    allocator_fail(0, false);
    assert_refused(on, status, FERRY_ERR_OUT_OF_MEMORY, "out of memory");
    assert_int_equal(values[0], 2);
    assert_ok(ferry_close(gpu));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(managed_memory),
        cmocka_unit_test(managed_memory_that_is_evicted),
        cmocka_unit_test(mapped_memory),
        cmocka_unit_test(a_mirror),
        cmocka_unit_test(a_call_that_cannot_be_queued_leaves_the_hosts_data),
    };
    return RUN_SWEEPS(tests);
}

/* Pointers that mean the same on the host and in a kernel. */
#include "driver/context.h"
#include "support/gate.h"
#include "support/testing.h"

#include <stdlib.h>

typedef struct node {
    struct node *next;
    int64_t value;
} node;

static ferry_device *real;
static ferry_stream *queue;
static ferry_kernel *double_and_sum;

static void start(bool discrete)
{
    static const char source[] = "typedef struct node { global struct node *next; long value; } node;\n"
                                 "kernel void double_and_sum(global long *sum, global void *first)\n"
                                 "{ *sum = 0; for (global node *n = first; n; n = n->next) *sum += n->value *= 2; }";
    real = ferry_open_with(.real_addresses = true, .discrete = discrete);
    if (!real) {
        assert_error(ferry_last_status(), FERRY_ERR_UNSUPPORTED, "real_addresses", "indices");
        skip();
    }
    assert_true(ferry_device_describe(real)->has_real_addresses);
    queue = ferry_default_stream(real);
    double_and_sum = ferry_kernel_get(ferry_build_text(real, source, NULL), "double_and_sum");
}

static void walk_a_list(bool discrete)
{
    static const ferry_memory_kind kinds[] = {FERRY_MEM_DEVICE, FERRY_MEM_MAPPED, FERRY_MEM_MANAGED};
    node *arrays[300];
    const size_t count = sizeof arrays / sizeof(node *);
    start(discrete);
    node *first = NULL;
    for (size_t i = 0; i < count; i++) {
        arrays[i] = ferry_alloc(real, kinds[i % 3], (i + 1) * sizeof(node));
        assert_made(arrays[i]);
        ferry_copy(queue, arrays[i] + i, &((node){first, (int64_t)i}), sizeof(node));
        first = arrays[i] + i;
    }
    int64_t sum = 0;
    ferry_launch(queue, double_and_sum, ferry_exactly(1), ferry_out(&sum, 1), (void *)first);
    assert_ok(ferry_wait(queue));
    assert_int_equal(sum, count * (count - 1));

    for (size_t step = 0; step < count; step++) {
        const size_t i = step * 7 % count;
        node seen;
        ferry_pointer_info info;
        assert_ok(ferry_copy_wait(queue, &seen, arrays[i] + i, sizeof seen));
        assert_int_equal(i % 3 == 0 ? seen.value : arrays[i][i].value, 2 * i);
        assert_ok(ferry_pointer_describe(arrays[i] + i + 1, &info));
        assert_ptr_equal(info.base, arrays[i]);
        assert_int_equal(info.kind, kinds[i % 3]);
        assert_ok(ferry_free(arrays[i]));
        if (step % 16 == 0)
            assert_ok(ferry_trim(real));
    }
    assert_ok(ferry_close(real));
}

TEST(a_kernel_follows_a_list_through_every_kind_of_memory)
{
    walk_a_list(false);
    walk_a_list(true);
}

TEST(a_free_allows_for_a_queued_kernel_that_was_not_given_the_pointer)
{
    start(false);
    node *first = ferry_alloc(real, FERRY_MEM_DEVICE, sizeof *first);
    node *second = ferry_alloc(real, FERRY_MEM_DEVICE, sizeof *second);
    ferry_copy(queue, first, &((node){second, 1}), sizeof *first);
    ferry_copy(queue, second, &((node){NULL, 20}), sizeof *second);
    assert_ok(ferry_wait(queue));
    gate held = {0};
    gate_hold(&held, queue);
    int64_t sum = 0;
    ferry_launch(queue, double_and_sum, ferry_exactly(1), ferry_out(&sum, 1), (void *)first);
    assert_ok(ferry_free(second));

    ferry_stream *other = ferry_stream_create(real);
    node *next = ferry_alloc(real, FERRY_MEM_DEVICE, sizeof *next);
    assert_ok(ferry_copy_wait(other, next, &((node){NULL, 300}), sizeof *next));
    gate_open(&held);
    assert_ok(ferry_wait(queue));
    assert_int_equal(sum, 42);
    assert_ok(ferry_free(first));
    assert_ok(ferry_free(next));
    assert_ok(ferry_close(real));
}

TEST(bringing_memory_to_the_host_waits_for_such_a_kernel_too)
{
    start(false);
    node *first = ferry_alloc(real, FERRY_MEM_DEVICE, sizeof *first);
    node *second = ferry_alloc(real, FERRY_MEM_MANAGED, sizeof *second);
    int64_t *sum = ferry_alloc(real, FERRY_MEM_DEVICE, sizeof *sum);
    *second = (node){NULL, 1};
    ferry_copy(queue, first, &((node){second, 0}), sizeof *first);
    for (int i = 0; i < 40; i++)
        ferry_launch(queue, double_and_sum, ferry_exactly(1), sum, (void *)first);
    assert_ok(ferry_bring_to_host(second, sizeof *second, FERRY_HOST_READS));
    assert_int_equal(second->value, INT64_C(1) << 40);
    assert_ok(ferry_close(real));
}

TEST(bounds_and_frees_are_still_checked)
{
    start(false);
    char host[300] = {0};
    char *memory = ferry_alloc(real, FERRY_MEM_DEVICE, 256);
    assert_refused(queue, ferry_copy(queue, memory + 200, host, 57), FERRY_ERR_INVALID, "run 1 past the end");
    assert_error(ferry_free(memory + 1), FERRY_ERR_INVALID, "1 bytes into");
    assert_ok(ferry_free(memory));
    assert_refused(queue, ferry_copy(queue, memory, host, 1), FERRY_ERR_INVALID, "already freed");
    assert_error(ferry_free(memory), FERRY_ERR_INVALID, "already freed");
    assert_ok(ferry_close(real));
}

/* Only some drivers need the list, so this makes one up. */
TEST(the_list_of_what_kernels_reach_holds_just_the_live_buffers)
{
    enum {
        COUNT = 40
    };
    driver_context context = {.addresses = {.method = ADDRESSES_SVM, .are_real = true, .lock = OS_MUTEX_INIT}};
    driver_buffer buffers[COUNT] = {0};
    for (size_t step = 0; step < (size_t)4 * COUNT; step++) {
        driver_buffer *buffer = &buffers[step * (step / COUNT % 2 ? 7 : 3) % COUNT];
        if (buffer->svm) {
            addresses_remove_svm(&context, buffer);
            *buffer = (driver_buffer){0};
        } else {
            buffer->svm = buffer;
            assert_ok(addresses_add_svm(&context, buffer));
        }
        size_t listed[COUNT] = {0};
        for (size_t i = 0; i < context.addresses.reachable_count; i++)
            listed[(driver_buffer *)context.addresses.reachable[i] - buffers]++;
        for (size_t i = 0; i < COUNT; i++)
            assert_int_equal(listed[i], buffers[i].svm != NULL);
    }
    addresses_close(&context);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_kernel_follows_a_list_through_every_kind_of_memory),
        cmocka_unit_test(a_free_allows_for_a_queued_kernel_that_was_not_given_the_pointer),
        cmocka_unit_test(bringing_memory_to_the_host_waits_for_such_a_kernel_too),
        cmocka_unit_test(bounds_and_frees_are_still_checked),
        cmocka_unit_test(the_list_of_what_kernels_reach_holds_just_the_live_buffers),
    };
    return RUN_TESTS(tests);
}

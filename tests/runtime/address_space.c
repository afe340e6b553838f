/* Device pointers take addresses from the program. Each case runs in a child, and reads Linux's count of them. */
#include "memory/memory.h"
#include "support/child.h"
#include "support/testing.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <unistd.h>

#define MIB ((size_t)1 << 20)

/* 0 if the system does not say. */
static size_t address_bytes(void)
{
    char line[64] = "";
    FILE *file = fopen("/proc/self/statm", "r");
    if (!file)
        return 0;
    const size_t pages = fgets(line, sizeof line, file) ? strtoul(line, NULL, 10) : 0;
    fclose(file);
    return pages * (size_t)sysconf(_SC_PAGESIZE);
}

static void assert_child_passes(int (*body)(void))
{
    if (SANITIZED || address_bytes() == 0)
        skip(); /* a sanitizer reserves terabytes, and holds on to freed memory */
    const child_result child = run_in_child(body);
    assert_string_equal(child.output, "");
    assert_int_equal(child.exit_status, 0);
}

/* Returns what the process holds with a device open and its threads started. */
static size_t open_separate_memory(void)
{
    device = ferry_open_with(.discrete = true);
    stream = ferry_default_stream(device);
    void *first = ferry_alloc(device, FERRY_MEM_MANAGED, 64);
    assert_ok(ferry_fill(stream, first, "x", 1, 64));
    assert_ok(ferry_wait(stream));
    assert_ok(ferry_free(first));
    return address_bytes();
}

static void allow_more(size_t bytes)
{
    const rlim_t limit = address_bytes() + bytes;
    assert_int_equal(setrlimit(RLIMIT_AS, &(struct rlimit){limit, limit}), 0);
}

/* One at a time, from 4 KiB to 128 MiB. Managed memory is filled when it is made, so fewer and smaller. */
static void allocate_many_sizes(void)
{
    uint64_t seed = 1;
    for (size_t i = 0; i < 3000; i++) {
        const bool is_managed = i % 8 == 0;
        const size_t least = (size_t)4096 << next_random(&seed) % (is_managed ? 12 : 15);
        const size_t bytes = least + next_random(&seed) % least;
        char *memory = ferry_alloc(device, is_managed ? FERRY_MEM_MANAGED : FERRY_MEM_DEVICE, bytes);
        assert_made(memory);
        ferry_pointer_info info;
        assert_ok(ferry_pointer_describe(memory + bytes, &info));
        assert_ptr_equal(info.base, memory);
        assert_ok(ferry_free(memory));
    }
    assert_ok(ferry_trim(device));
}

static int work_under_a_limit(void)
{
    open_separate_memory();
    allow_more(2048 * MIB);
    allocate_many_sizes();
    void *volatile own = malloc(1024 * MIB);
    assert_non_null(own);
    free(own);

    void *stale = ferry_alloc(device, FERRY_MEM_DEVICE, MIB);
    assert_ok(ferry_free(stale));
    void *next = ferry_alloc(device, FERRY_MEM_DEVICE, MIB);
    assert_made(next);
    assert_error(ferry_free(stale), FERRY_ERR_INVALID, "already freed");
    assert_ok(ferry_free(next));
    return close_test_device(NULL);
}

TEST(under_a_limit_freed_addresses_leave_room_for_the_program)
{
    assert_child_passes(work_under_a_limit);
}

static int ask_for_too_much(void)
{
    open_separate_memory();
    const ferry_device_info *info = ferry_device_describe(device);
    /* The image has room for its addresses, but not for its pixels as well. A card's memory is not the process's. */
    const bool holds_bytes_on_host = strstr(info->platform, "Portable Computing Language") != NULL;
    if (holds_bytes_on_host) {
        allow_more(400 * MIB);
        assert_null(ferry_image_create(device, .width = 4096, .height = 4096, .channels = FERRY_IMAGE_RGBA,
                                       .type = FERRY_PIXEL_F32));
        assert_int_equal(ferry_last_status(), FERRY_ERR_OUT_OF_MEMORY);
        assert_null(ferry_alloc(device, FERRY_MEM_DEVICE, 448 * MIB));
        assert_int_equal(ferry_last_status(), FERRY_ERR_OUT_OF_MEMORY);
    }
    void *small = ferry_alloc(device, FERRY_MEM_DEVICE, MIB);
    assert_made(small);
    assert_ok(ferry_free(small));
    return close_test_device(NULL);
}

/* pocl allocates at a buffer's first use unless it is told otherwise, and aborts if that fails. */
TEST(memory_that_the_host_cannot_give_is_refused)
{
    assert_child_passes(ask_for_too_much);
}

static int hold_powers_of_two(void)
{
    open_separate_memory();
    /* With the buffers in the pool already, what a driver on the host needs for them is not counted. */
    command_range buffers[4];
    for (size_t i = 0; i < 4; i++)
        assert_ok(memory_take_scratch(device, stream, 128 * MIB, &buffers[i]));
    for (size_t i = 0; i < 4; i++)
        memory_return_scratch(&buffers[i]);
    assert_ok(ferry_wait(stream));

    const size_t before = address_bytes();
    void *held[4];
    for (size_t i = 0; i < 4; i++)
        assert_made(held[i] = ferry_alloc(device, FERRY_MEM_DEVICE, 128 * MIB));

    assert_in_range(address_bytes() - before, 512 * MIB, 720 * MIB);
    for (size_t i = 0; i < 4; i++)
        assert_ok(ferry_free(held[i]));
    return close_test_device(NULL);
}

TEST(a_large_allocation_takes_little_more_than_its_size)
{
    assert_child_passes(hold_powers_of_two);
}

static int close_after_many_sizes(void)
{
    const size_t before = open_separate_memory();
    for (size_t round = 0; round < 2; round++) {
        allocate_many_sizes();
        assert_ok(ferry_close(device));
        assert_in_range(address_bytes(), 0, before + 512 * MIB);
        open_separate_memory();
    }
    return close_test_device(NULL);
}

TEST(closing_gives_addresses_back)
{
    assert_child_passes(close_after_many_sizes);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(under_a_limit_freed_addresses_leave_room_for_the_program),
        cmocka_unit_test(memory_that_the_host_cannot_give_is_refused),
        cmocka_unit_test(a_large_allocation_takes_little_more_than_its_size),
        cmocka_unit_test(closing_gives_addresses_back),
    };
    return RUN_TESTS(tests);
}

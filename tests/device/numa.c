/* A made-up sysfs puts the strict driver's cards on NUMA nodes. Node 0, the one that every machine has, is given only
 * the last processor that this test may use. */
#include "icd/control.h"
#include "support/scratch.h"
#include "support/testing.h"
#include "transfer/staging.h"

#include <linux/mempolicy.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/syscall.h>
#include <unistd.h>

static cpu_set_t allowed;
static size_t near_processor;

static int make_machine(void **state)
{
    assert_int_equal(enter_scratch(state), 0);
    assert_int_equal(sched_getaffinity(0, sizeof allowed, &allowed), 0);
    for (size_t processor = 0; processor < CPU_SETSIZE; processor++)
        near_processor = CPU_ISSET(processor, &allowed) ? processor : near_processor;
    char processors[64];
    snprintf(processors, sizeof processors, "%zu,%zu-99999", near_processor, near_processor + 1);
    write_text("devices/system/node/node0/cpulist", processors);
    write_text("bus/pci/devices/0000:01:00.0/numa_node", "0");
    write_text("bus/pci/devices/0000:02:00.0/numa_node", "-1");
    write_text("bus/pci/devices/0000:03:00.0/numa_node", "nonsense");
    write_text("bus/pci/devices/0000:04:00.0/numa_node", "1000");
    return setenv("FERRY_SYSFS", ".", 1);
}

/* The policy of the page at `address`, or with NULL of this thread. Skips where the system has no policies. */
static int policy_at(const void *address)
{
    int policy = -1;
    if (syscall(SYS_get_mempolicy, &policy, NULL, 0UL, address, address ? (unsigned long)MPOL_F_ADDR : 0UL) != 0)
        skip();
    return policy;
}

static ferry_device *open_and_stage(const char *selector)
{
    const size_t bytes = 4 * MIB;
    ferry_device *card = ferry_open_with(.selector = selector, .copy_threads = 3);
    char *sent = random_bytes(bytes, 1);
    assert_ok(ferry_copy_wait(ferry_default_stream(card), ferry_alloc(card, FERRY_MEM_DEVICE, bytes), sent, bytes));
    free(sent);
    return card;
}

static cpu_set_t processors_of(const ferry_device *card, size_t helper)
{
    cpu_set_t set;
    assert_int_equal(pthread_getaffinity_np(card->staging->threads.helpers[helper].native, sizeof set, &set), 0);
    return set;
}

TEST(a_device_has_the_node_that_the_system_gives_or_none)
{
    size_t count = 0;
    const ferry_device_info *const *cards = ferry_list_devices(&count);
    assert_int_equal(count, 4);
    assert_int_equal(cards[0]->numa_node, 0);
    assert_int_equal(cards[1]->numa_node, -1);
    assert_int_equal(cards[2]->numa_node, -1);
}

TEST(staging_threads_stay_on_the_node_while_it_has_room)
{
    ferry_device *card = open_and_stage("0");
    const cpu_set_t first = processors_of(card, 0);
    const cpu_set_t second = processors_of(card, 1);
    assert_true(CPU_COUNT(&first) == 1 && CPU_ISSET(near_processor, &first));
    assert_true(CPU_EQUAL(&second, &allowed));
    assert_ok(ferry_close(card));
}

TEST(a_node_that_is_unknown_or_absent_changes_nothing)
{
    for (size_t i = 0; i < 2; i++) {
        ferry_device *card = open_and_stage(i == 0 ? "1" : "3");
        const cpu_set_t first = processors_of(card, 0);
        assert_true(CPU_EQUAL(&first, &allowed));
        assert_ok(ferry_close(card));
    }
}

static int policy_while_pinning;
static __typeof__(clCreateBuffer) *create_buffer;

static cl_mem note_policy(cl_context context, cl_mem_flags flags, size_t bytes, void *host, cl_int *code)
{
    policy_while_pinning = policy_at(NULL);
    return create_buffer(context, flags, bytes, host, code);
}

static int pin_on(ferry_device *card)
{
    create_buffer = cl.CreateBuffer;
    cl.CreateBuffer = note_policy;
    const void *pinned = ferry_alloc(card, FERRY_MEM_PINNED, 4 * MIB);
    cl.CreateBuffer = create_buffer;
    assert_made(pinned);
    return policy_while_pinning;
}

TEST(the_driver_pins_on_the_node_unless_the_program_has_a_policy)
{
    if (policy_at(NULL) != MPOL_DEFAULT)
        skip();
    ferry_device *card = ferry_open("0");
    assert_int_equal(pin_on(card), MPOL_PREFERRED);
    assert_int_equal(policy_at(NULL), MPOL_DEFAULT);

    const unsigned long first_node = 1;
    assert_int_equal(syscall(SYS_set_mempolicy, MPOL_INTERLEAVE, &first_node, 2UL), 0);
    assert_int_equal(pin_on(card), MPOL_INTERLEAVE);
    assert_int_equal(policy_at(NULL), MPOL_INTERLEAVE);
    syscall(SYS_set_mempolicy, MPOL_DEFAULT, NULL, 0UL);
    assert_ok(ferry_close(card));
}

TEST(staging_that_cannot_be_pinned_is_on_the_node_too)
{
    if (policy_at(NULL) != MPOL_DEFAULT)
        skip();
    strict_set_faults((strict_faults){.refuse_pinning = true});
    ferry_device *card = open_and_stage("0");
    strict_set_faults((strict_faults){0});
    assert_int_equal(policy_at(card->staging->rings[0].chunks[0].pages.host), MPOL_PREFERRED);
    assert_ok(ferry_close(card));
}

int main(void)
{
    strict_select("discrete+discrete+discrete+discrete");
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_device_has_the_node_that_the_system_gives_or_none),
        cmocka_unit_test(staging_threads_stay_on_the_node_while_it_has_room),
        cmocka_unit_test(a_node_that_is_unknown_or_absent_changes_nothing),
        cmocka_unit_test(the_driver_pins_on_the_node_unless_the_program_has_a_policy),
        cmocka_unit_test(staging_that_cannot_be_pinned_is_on_the_node_too),
    };
    return cmocka_run_group_tests(tests, make_machine, leave_scratch) != 0;
}

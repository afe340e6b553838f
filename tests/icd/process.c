/* What Ferry makes of the loaders and drivers that a machine may have. Each case needs a process of its own. */
#include "icd/control.h"
#include "icd/folder.h"
#include "support/child.h"
#include "support/testing.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Prints the devices, or why there are none, and uses each. */
static int list_and_use(void)
{
    size_t count = 0;
    const ferry_device_info *const *devices = ferry_list_devices(&count);
    if (!devices) {
        printf("%s: %s\n", ferry_status_name(ferry_last_status()), ferry_last_error());
        return ferry_open(NULL) == NULL && ferry_last_status() == FERRY_ERR_NO_DEVICE ? 0 : 1;
    }
    printf("%zu found:", count);
    for (size_t i = 0; i < count; i++) {
        char selector[24];
        snprintf(selector, sizeof selector, "%zu", i);
        ferry_device *gpu = ferry_open(selector);
        int *there = ferry_alloc(gpu, FERRY_MEM_DEVICE, sizeof *there);
        int value = 0;
        ferry_fill(ferry_default_stream(gpu), there, &(int){42}, sizeof value, 1);
        ferry_copy(ferry_default_stream(gpu), &value, there, sizeof value);
        assert_ok(ferry_close(gpu));
        assert_int_equal(value, 42);
        printf(" %s at '%s';", devices[i]->name, devices[i]->pci_address);
    }
    return 0;
}

#define assert_child_says(body, ...)                    \
    do {                                                \
        const child_result result = run_in_child(body); \
        assert_contains(result.output, __VA_ARGS__);    \
        assert_int_equal(result.exit_status, 0);        \
    } while (0)

static int list_without_a_loader(void)
{
    setenv("FERRY_OPENCL_LIBRARY", "/nowhere/libOpenCL.so.1", 1);
    return list_and_use();
}

static int list_with_a_library_that_is_no_loader(void)
{
    setenv("FERRY_OPENCL_LIBRARY", "libm.so.6", 1);
    return list_and_use();
}

TEST(without_a_loader_the_error_says_what_to_install)
{
    assert_child_says(list_without_a_loader, "NO_DEVICE", "/nowhere/libOpenCL.so.1", "ocl-icd-libopencl1");
    assert_child_says(list_with_a_library_that_is_no_loader, "NO_DEVICE", "ocl-icd-libopencl1");
}

static void register_driver(const folder *vendors, const char *name, const char *library)
{
    char path[600];
    snprintf(path, sizeof path, "%s/%s.icd", vendors->path, name);
    FILE *file = fopen(path, "w");
    assert_non_null(file);
    fprintf(file, "%s\n", library);
    fclose(file);
}

static void use_vendors(const folder *vendors)
{
    char path[600];
    snprintf(path, sizeof path, "%s/", vendors->path);
    setenv("OCL_ICD_VENDORS", path, 1);
}

TEST(without_a_platform_the_error_says_what_to_install)
{
    const folder vendors = folder_create();
    strict_select("discrete");
    use_vendors(&vendors);
    assert_child_says(list_and_use, "no OpenCL driver is installed", "pocl-opencl-icd", "/etc/OpenCL/vendors");
    folder_remove(&vendors);
}

TEST(platforms_without_a_device_are_named)
{
    strict_select("none,broken");
    assert_child_says(list_and_use, "offers no usable device", "Strict test driver has no device",
                      "cannot list its devices: CL_OUT_OF_RESOURCES");
}

TEST(a_good_driver_works_beside_broken_ones)
{
    const folder vendors = folder_create();
    strict_select("broken,none,discrete");
    register_driver(&vendors, "a-missing", "/nowhere/libgpu.so");
    register_driver(&vendors, "b-no-driver", "libm.so.6");
    /* An empty name opens the program itself, and so finds the strict driver a second time. */
    register_driver(&vendors, "c-empty", "");
    char strict[4096];
    snprintf(strict, sizeof strict, "%slibstrict-icd.so", getenv("OCL_ICD_VENDORS"));
    register_driver(&vendors, "d-strict", strict);
    use_vendors(&vendors);
    assert_child_says(list_and_use, "1 found: Strict discrete GPU");
    folder_remove(&vendors);
}

TEST(a_card_that_two_drivers_list_is_used_once)
{
    strict_select("discrete,discrete");
    assert_child_says(list_and_use, "1 found", "0000:01:00.0");
    /* The two tell their address in different ways, and the one with more extensions is kept. */
    strict_select("discrete,amd+amd");
    assert_child_says(list_and_use, "2 found: Strict model of an AMD card at", "; Strict model of an AMD card at");
}

TEST(two_cards_of_one_driver_are_both_used)
{
    strict_select("discrete+discrete");
    assert_child_says(list_and_use, "2 found", "0000:01:00.0", "0000:02:00.0");
}

TEST(a_discrete_card_is_listed_before_an_integrated_one)
{
    strict_select("intel+discrete");
    assert_child_says(list_and_use, "2 found: Strict discrete GPU");
}

static int copy_without_pinning(void)
{
    setenv("FERRY_LOG", "warn", 1);
    strict_set_faults((strict_faults){.refuse_pinning = true});
    const size_t bytes = (size_t)3 << 20;
    ferry_device *gpu = ferry_open(NULL);
    ferry_stream *on = ferry_default_stream(gpu);
    char *there = ferry_alloc(gpu, FERRY_MEM_DEVICE, 2 * bytes);
    char *sent = random_bytes(bytes, 1);
    for (size_t part = 100; part <= bytes; part = part < bytes ? bytes : bytes + 1) {
        char *between = calloc(part, 1);
        char *received = calloc(part, 1);
        ferry_copy(on, there, sent, part);
        ferry_copy(on, between, there, part);
        ferry_copy(on, there + bytes, between, part);
        assert_ok(ferry_copy_wait(on, received, there + bytes, part));
        assert_memory_equal(received, sent, part);
        free(between);
        free(received);
    }
    free(sent);
    assert_int_equal(strict_count().pinned_bytes, 0);
    assert_not_made(ferry_alloc(gpu, FERRY_MEM_PINNED, 4096), FERRY_ERR_OUT_OF_MEMORY, "refused to pin", "ulimit -l");
    assert_ok(ferry_close(gpu));
    return 0;
}

TEST(staging_falls_back_and_says_so_when_the_system_refuses_to_pin)
{
    strict_select("discrete");
    assert_child_says(copy_without_pinning, "copies fall back", "refused to pin");
}

static uint64_t failed_call;

/* Exits with 0 once the listing makes too few calls to meet the fault. */
static int list_with_a_fault(void)
{
    strict_set_faults((strict_faults){.fail_call = failed_call});
    size_t count = 0;
    const bool listed = ferry_list_devices(&count) != NULL;
    const bool met = strict_count().failed_call != NULL;
    strict_set_faults((strict_faults){0});
    assert_true(listed || (met && ferry_last_status() == FERRY_ERR_NO_DEVICE));
    assert_int_equal(list_and_use(), 0);
    return met ? 2 : 0;
}

TEST(each_call_of_discovery_may_fail)
{
    strict_select("amd+discrete");
    child_result result;
    do {
        failed_call++;
        result = run_in_child(list_with_a_fault);
    } while (result.exit_status == 2);
    assert_contains(result.output, "2 found");
    assert_int_equal(result.exit_status, 0);
    assert_true(failed_call > 50);
}

static folder cache;
static strict_faults driver_now;

static int build_and_count(void)
{
    strict_set_faults(driver_now);
    ferry_device *gpu = ferry_open_with(.cache_dir = cache.path);
    ferry_program *program = ferry_build_text(gpu, "kernel void answer(global int *out) { *out = 42; }", NULL);
    int value = 0;
    ferry_launch(ferry_default_stream(gpu), ferry_kernel_get(program, "answer"), ferry_exactly(1),
                 ferry_out(&value, 1));
    assert_ok(ferry_close(gpu));
    assert_int_equal(value, 42);
    printf("%s", strict_count().source_builds > 0 ? "compiled" : "loaded");
    return 0;
}

/* The whole output is compared, since a rebuild is silent. */
#define assert_build_is(expected, ...)                                       \
    do {                                                                     \
        driver_now = (strict_faults){__VA_ARGS__};                           \
        assert_string_equal(run_in_child(build_and_count).output, expected); \
    } while (0)

TEST(a_binary_is_rebuilt_when_the_driver_is_upgraded_or_rejects_it)
{
    strict_select("discrete");
    unsetenv("FERRY_LOG");
    cache = folder_create();
    assert_build_is("compiled", .driver_version = "1.0");
    assert_build_is("loaded", .driver_version = "1.0");
    assert_build_is("compiled", .driver_version = "2.0");
    assert_build_is("loaded", .driver_version = "2.0");
    assert_build_is("compiled", .driver_version = "2.0", .reject_binaries = true);
    assert_build_is("loaded", .driver_version = "2.0");
    folder_remove(&cache);
}

int main(void)
{
    strict_select("discrete");
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(without_a_loader_the_error_says_what_to_install),
        cmocka_unit_test(without_a_platform_the_error_says_what_to_install),
        cmocka_unit_test(platforms_without_a_device_are_named),
        cmocka_unit_test(a_good_driver_works_beside_broken_ones),
        cmocka_unit_test(a_card_that_two_drivers_list_is_used_once),
        cmocka_unit_test(two_cards_of_one_driver_are_both_used),
        cmocka_unit_test(a_discrete_card_is_listed_before_an_integrated_one),
        cmocka_unit_test(staging_falls_back_and_says_so_when_the_system_refuses_to_pin),
        cmocka_unit_test(each_call_of_discovery_may_fail),
        cmocka_unit_test(a_binary_is_rebuilt_when_the_driver_is_upgraded_or_rejects_it),
    };
    return RUN_TESTS(tests);
}

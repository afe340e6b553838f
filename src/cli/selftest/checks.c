#include "checks.h"

#include <string.h>

enum {
    /* Enough for hundreds of blocks on a GPU, and for copies to go through the ring. */
    USUAL_COUNT = 1000003,
    SIMULATED_COUNT = 20011,
    POISON = 0xAB
};

typedef struct {
    const char *selector, *only;
    size_t already_run;
    fixture test;
} check_run;

ferry_status check_compare(fixture *test, const char *what, size_t count)
{
    TRY(failure_within(ferry_wait(test->stream), what));
    size_t wrong = 0;
    size_t first = 0;
    for (size_t i = 0; i < count; i++) {
        if (test->out[i] != test->expected[i] && wrong++ == 0)
            first = i;
    }
    if (wrong > 0)
        return failure(FERRY_ERR_DRIVER,
                       "%s: %zu of %zu values are wrong. The first, at %zu, is 0x%08x in place of 0x%08x", what, wrong,
                       count, first, test->out[first], test->expected[first]);
    memset(test->out, POISON, test->count * sizeof *test->out);
    subprocess_step(format_text("in this check, after %s", what).text);
    return FERRY_OK;
}

ferry_status check_skip(fixture *test, const char *reason)
{
    test->skipped = reason;
    return FERRY_OK;
}

static void report_device(const ferry_device_info *info, ferry_family family)
{
    static const char *const warps[] = {
        [FERRY_WARP_NONE] = "emulated", [FERRY_WARP_SUB_GROUPS] = "by sub-groups", [FERRY_WARP_PTX] = "by PTX"};
    subprocess_report("device", "%s (%s), from %s", info->name, ferry_device_kind_name(info->kind), info->vendor);
    subprocess_report("driver", "%s %s, %s", info->platform, info->driver_version, info->opencl_version);
    subprocess_report("compute", "%u units at %u MHz, blocks of %zu, warp size %u, warps %s, family %s",
                      info->compute_units, info->clock_mhz, info->max_block_threads, info->warp_size,
                      warps[info->warp_ops], ferry_family_name(family));
    subprocess_report("memory", "%s%s, %s at once, %s local", byte_count(info->memory_bytes).text,
                      info->shares_host_memory ? " shared" : "", byte_count(info->largest_allocation).text,
                      byte_count(info->local_memory_bytes).text);
    subprocess_report("features", "%cdouble %chalf %czero-copy %cflags %cforward-progress", "-+"[info->has_f64],
                      "-+"[info->has_f16], "-+"[info->has_zero_copy], "-+"[info->has_flags],
                      "-+"[info->has_forward_progress]);
}

static ferry_status open_fixture(check_run *all, bool discrete)
{
    fixture *test = &all->test;
    subprocess_step("while the device was opened");
    test->device = ferry_open_with(.selector = all->selector, .discrete = discrete);
    test->stream = ferry_stream_create(test->device);
    test->info = test->stream ? ferry_device_describe(test->device) : NULL;
    return test->info ? FERRY_OK : ferry_last_status();
}

/* A check that fails does not free what it holds, so the device is closed and opened again for the next one. */
static ferry_status run_check(check_run *all, const check *one, bool discrete, ferry_family family)
{
    fixture *test = &all->test;
    TRY(open_fixture(all, discrete));
    subprocess_step("in this check");
    test->skipped = NULL;
    memset(test->out, POISON, test->count * sizeof *test->out);
    ferry_status status = ferry_set_family(test->device, family);
    if (status == FERRY_OK)
        status = one->run(test);
    const os_words error = format_text("%s", ferry_last_error());
    const ferry_status closed = ferry_close(test->device);
    return status == FERRY_OK ? closed : failure(status, "%s", error.text);
}

static void run_group(check_run *all, const char *group, const check *checks, bool discrete, ferry_family family)
{
    for (const check *one = checks; one->name; one++) {
        const os_words name = format_text("%s/%s", group, one->name);
        if (!strstr(name.text, all->only))
            continue;
        if (all->already_run > 0) {
            all->already_run--;
            continue;
        }
        subprocess_report("begin", "%s", name.text);
        if (run_check(all, one, discrete, family) != FERRY_OK)
            subprocess_report("failed", "%s", ferry_last_error());
        else
            subprocess_report(all->test.skipped ? "skipped" : "passed", "%s",
                              all->test.skipped ? all->test.skipped : "");
    }
}

ferry_status run_checks(const char *selector, const char *only, size_t already_run)
{
    static uint32_t in[USUAL_COUNT];
    static uint32_t out[USUAL_COUNT];
    static uint32_t expected[USUAL_COUNT];
    uint64_t state = 1;
    for (size_t i = 0; i < USUAL_COUNT; i++) {
        state = state * 6364136223846793005U + 1442695040888963407U;
        in[i] = (uint32_t)(state >> 32);
    }
    check_run all = {selector, only, already_run, {.in = in, .out = out, .expected = expected}};

    /* This one stays open, which spares some drivers a slow start for each check. */
    TRY(open_fixture(&all, false));
    ferry_device *device = all.test.device;
    const ferry_device_info *info = all.test.info;
    all.test.is_gpu = info->kind < FERRY_CPU;
    all.test.count = info->kind == FERRY_SIMULATOR ? SIMULATED_COUNT : USUAL_COUNT;
    const ferry_family usual = ferry_get_family(device);
    if (usual == FERRY_FAMILY_AUTO)
        return ferry_last_status();
    if (already_run == 0)
        report_device(info, usual);

    run_group(&all, "memory", memory_checks, false, FERRY_FAMILY_AUTO);
    if (info->shares_host_memory)
        run_group(&all, "staged", memory_checks, true, FERRY_FAMILY_AUTO);
    for (ferry_family family = FERRY_FAMILY_CPU; family <= FERRY_FAMILY_FAST; family++) {
        if (ferry_set_family(device, family) == FERRY_OK)
            run_group(&all, ferry_family_name(family), algorithm_checks, false, family);
    }
    subprocess_step("while the device was closed");
    return ferry_close(device);
}

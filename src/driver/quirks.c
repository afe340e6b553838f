#include "driver/quirks.h"

#include "base/numbers.h"
#include "os/process.h"

#include <stdlib.h>
#include <string.h>

#define EVERY_POCL                                                                           \
    .platform = "Portable Computing Language", .cpu_only = true, .quirks.wait_sleeps = true, \
    .quirks.queues_share_buffers = true, .quirks.uses_host_memory_in_place = true,           \
    .quirks.understates_argument_limits = true, .quirks.binary_compiles_every_kernel = true, \
    .quirks.garbles_one_half_channel = true, .quirks.has_forward_progress = true,            \
    .quirks.mishandles_early_returns = true, .quirks.compiles_for_each_block = true,         \
    .quirks.misplaces_local_arrays = true

#define POCL_BEFORE_7                                                                                      \
    EVERY_POCL, .quirks.crashes_on_boxes_in_sub_buffers = true, .quirks.crashes_on_a_lone_1d_image = true, \
                .quirks.needs_single_exits = true, .quirks.repeats_first_thread_of_columns = true,         \
                .quirks.replicates_small_blocks = true

/* Only what has been measured goes here. The first row that matches is taken. */
static const struct {
    const char *platform;   /* part of CL_PLATFORM_NAME */
    unsigned first_version; /* the number that CL_DRIVER_VERSION starts with */
    bool cpu_only;
    driver_quirks quirks;
} table[] = {
    {
        .platform = "NVIDIA CUDA",
        .quirks.markers_are_slow = true,
        .quirks.launches_need_no_flush = true,
        .quirks.queue_depth = 1000,
        .quirks.queues_share_buffers = true,
        .quirks.has_forward_progress = true,
        .quirks.has_inline_ptx = true,
        .quirks.buffers_keep_addresses = true,
        .quirks.phantom_local_bytes = 1,
        .quirks.understates_block_limit = true,
        .quirks.argument_info_needs_a_parameter = true,
    },
    {EVERY_POCL, .first_version = 7, .quirks.binary_spoils_variables = true, .quirks.reloads_after_barriers = true,
     .quirks.repeats_code_between_loops = true, .quirks.forgets_failed_launches = true,
     .quirks.needs_continuations = true},
    /* 4 is the first to claim program-scope variables. It and 6 are taken to treat them as 7 does. By their sources, 4
     * miscounts as 5 does, and 6 does not. */
    {POCL_BEFORE_7, .first_version = 6, .quirks.binary_spoils_variables = true},
    {POCL_BEFORE_7, .first_version = 4, .quirks.binary_spoils_variables = true,
     .quirks.miscounts_overlapping_grids = true},
    {POCL_BEFORE_7, .quirks.copies_program_variables = true},
    {.platform = "Intel(R) OpenCL", .cpu_only = true, .quirks.crashes_on_conditional_arguments = true},
    {.platform = "rusticl", .cpu_only = true, .quirks.mishandles_null_buffers = true, .quirks.emulates_gpu = true},
    {.platform = "rusticl", .quirks.mishandles_null_buffers = true},
    {.platform = "clvk", .quirks.mishandles_null_buffers = true}, /* read in its source, not measured */
    {
        /* Reported by other projects, and not measured. Macs with Intel's processors count in nanoseconds. */
        .platform = "Apple",
        .quirks.fills_need_an_event = true,
#ifndef __x86_64__
        .quirks.times_are_ticks = true,
#endif
    },
    {
        .platform = "Oclgrind",
        .quirks.wait_sleeps = true,
        .quirks.is_simulator = true,
        .quirks.buffers_keep_addresses = true,
    },
};

const char *const quirks_build_variables[] = {
    "AMD_OCL_BUILD_OPTIONS",
    "AMD_OCL_BUILD_OPTIONS_APPEND",
    "AMD_OCL_LINK_OPTIONS",
    "AMD_OCL_LINK_OPTIONS_APPEND",
    "CL_CONFIG_CPU_TARGET_ARCH",
    "CL_CONFIG_CPU_VECTORIZER_MODE",
    "CL_CONFIG_USE_VECTORIZER",
    "GPU_ENABLE_WAVE32_MODE",
    "IGC_EnableDPEmulation",
    "OCLGRIND_BUILD_OPTIONS",
    "OCLGRIND_INTERACTIVE",
    "POCL_BINARY_SPECIALIZE_WG",
    "POCL_EXTRA_BUILD_FLAGS",
    "POCL_FORCE_PARALLEL_OUTER_LOOP",
    "POCL_FULL_REPLICATION_THRESHOLD",
    "POCL_KERNELLIB_NAME",
    "POCL_LLVM_CPU_NAME",
    "POCL_MAX_WORK_GROUP_SIZE",
    "POCL_WILOOPS_MAX_UNROLL_COUNT",
    "POCL_WORK_GROUP_METHOD",
    "RUSTICL_FEATURES",
    NULL,
};

static const char reloading_variable[] = "POCL_PREGION_VALUE_REMAT";
static const char loop_variable[] = "POCL_FORCE_PARALLEL_OUTER_LOOP";
static const char replication_variable[] = "POCL_FULL_REPLICATION_THRESHOLD";
/* A zero that can be told from the user's, in child processes too, so that remembered values keep their keys. */
static const char own_zero[] = "00";
static const char method_variable[] = "POCL_WORK_GROUP_METHOD";
static const char continuations[] = "cbs";
/* That word has no second spelling, so this variable says that it is not the user's. */
static const char own_method_variable[] = "FERRY_SET_POCL_METHOD";

const char *quirks_build_setting(const char *name)
{
    const char *value = os_variable(name);
    if (value && strcmp(name, method_variable) == 0)
        return strcmp(value, continuations) == 0 && os_variable(own_method_variable) ? NULL : value;
    const bool may_be_own = strcmp(name, loop_variable) == 0 || strcmp(name, replication_variable) == 0;
    return value && may_be_own && strcmp(value, own_zero) == 0 ? NULL : value;
}

bool quirks_set_compiler(const driver_quirks *quirks)
{
    if (quirks->needs_continuations && !os_variable(method_variable) &&
        !(os_default_variable(own_method_variable, "1") && os_default_variable(method_variable, continuations)))
        return false;
    return (!quirks->reloads_after_barriers || os_default_variable(reloading_variable, "0")) &&
           (!quirks->replicates_small_blocks || os_default_variable(replication_variable, own_zero)) &&
           (!quirks->repeats_code_between_loops || os_default_variable(loop_variable, own_zero));
}

const char *quirks_compiler_setting(const driver_quirks *quirks)
{
    return quirks->reloads_after_barriers ? os_variable(reloading_variable) : NULL;
}

const driver_quirks *quirks_of(const char *platform_name, const char *driver_version, bool is_cpu)
{
    static const driver_quirks none;
    const unsigned long version = strtoul(driver_version, NULL, 10);
    for (size_t i = 0; i < COUNT_OF(table); i++) {
        if (strstr(platform_name, table[i].platform) && version >= table[i].first_version &&
            (is_cpu || !table[i].cpu_only))
            return &table[i].quirks;
    }
    return &none;
}

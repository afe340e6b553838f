/* Creates and destroys the kernel library's state for a device, and chooses its family of kernels: cpu, portable or
 * fast. */
#include "algorithms/library.h"

#include "algorithms/codegen_cache.h"
#include "algorithms/repeat.h"
#include "algorithms/tested_program.h"
#include "algorithms/tuning.h"
#include "base/numbers.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const char *const family_names[] = {"auto", "cpu", "portable", "fast"};

const char *ferry_family_name(ferry_family family)
{
    return (size_t)family < COUNT_OF(family_names) ? family_names[family] : "unknown";
}

static void choose_warps(library *state)
{
    const ferry_device_info *info = state->info;
    const unsigned width = info->shuffle_threads;
    state->has_native_warps = width != 0;
    state->warp_size = width ? width : 32;
    if (info->warp_ops == FERRY_WARP_PTX) {
        (void)snprintf(state->warp_options, sizeof state->warp_options, "-DFERRY_WARP_PTX=%u", info->ptx_architecture);
    } else if (width) {
        (void)snprintf(state->warp_options, sizeof state->warp_options,
                       "-DFERRY_WARP_SUB_GROUPS=%u -DFERRY_DEVICE_THREADS_=%zu%s%s%s", width, info->max_block_threads,
                       info->kind == FERRY_CPU ? " -DFERRY_WARP_ON_CPU_" : "", *info->shuffle_option ? " " : "",
                       info->shuffle_option);
    }
}

static ferry_status choose_family(ferry_site site, library *state, ferry_family family)
{
    const ferry_device_kind kind = state->info->kind;
    if ((size_t)family >= COUNT_OF(family_names))
        return ferry_set_error_at(site, FERRY_ERR_INVALID, "%d is not a ferry_family", (int)family);
    if (family == FERRY_FAMILY_CPU && kind != FERRY_CPU && kind != FERRY_SIMULATOR)
        return ferry_set_error_at(site, FERRY_ERR_UNSUPPORTED,
                                  "the cpu family of kernels needs a CPU, which %s is not. Choose portable or fast.",
                                  state->info->name);
    if (family == FERRY_FAMILY_CPU && state->info->emulates_gpu)
        return ferry_set_error_at(site, FERRY_ERR_UNSUPPORTED,
                                  "the cpu family of kernels needs long threads, and %s runs threads as a GPU does. "
                                  "Choose portable.",
                                  state->info->name);
    state->family_is_forced = family != FERRY_FAMILY_AUTO;
    if (family == FERRY_FAMILY_AUTO && kind == FERRY_CPU && !state->info->emulates_gpu)
        family = FERRY_FAMILY_CPU;
    else if (family == FERRY_FAMILY_AUTO)
        family = state->has_native_warps ? FERRY_FAMILY_FAST : FERRY_FAMILY_PORTABLE;
    state->family = family;
    return FERRY_OK;
}

static ferry_status choose_family_by_name(library *state, const char *name)
{
    if (!name || !*name)
        return choose_family(FERRY_NOWHERE, state, FERRY_FAMILY_AUTO);
    for (size_t i = 0; i < COUNT_OF(family_names); i++) {
        if (strcmp(name, family_names[i]) == 0)
            return choose_family(FERRY_NOWHERE, state, (ferry_family)i);
    }
    return ferry_set_error_at(FERRY_NOWHERE, FERRY_ERR_INVALID,
                              "FERRY_FAMILY is '%s'. Set it to auto, cpu, portable or fast.", name);
}

static void destroy(void *attached)
{
    library *state = attached;
    tested_program_release_all(state);
    programs_release_all(state);
    codegen_cache_release_all(state);
    tuning_release_all(state);
    free(state->repeats);
    free(state);
}

static void *create(ferry_device *device)
{
    library *state = calloc(1, sizeof *state);
    if (!state || !(state->repeats = repeat_create_table())) {
        free(state);
        ferry_set_error_at(FERRY_NOWHERE, FERRY_ERR_OUT_OF_MEMORY, "the host is out of memory");
        return NULL;
    }
    state->device = device;
    state->info = ferry_device_describe_at(FERRY_NOWHERE, device);
    choose_warps(state);
    if (choose_family_by_name(state, getenv("FERRY_FAMILY")) != FERRY_OK ||
        tuning_replace(FERRY_NOWHERE, state, getenv("FERRY_TUNING"), "FERRY_TUNING") != FERRY_OK) {
        destroy(state);
        return NULL;
    }
    tuning_recall(state);
    return state;
}

library *library_of(ferry_site site, ferry_device *device)
{
    static const ferry_state_type type = {.create = create, .destroy = destroy};
    return ferry_device_state_at(site, device, &type);
}

bool library_begin_job(job *work, ferry_site site, ferry_stream *stream, const char *name)
{
    *work = (job){.site = site, .name = name, .stream = stream, .device = ferry_stream_device_at(site, stream)};
    if (!work->device) {
        work->status = ferry_last_status();
        return false;
    }
    work->library = library_of(site, work->device);
    if (!work->library)
        return job_take(work, ferry_last_status());
    work->info = work->library->info;
    work->family = work->library->family;
    return true;
}

ferry_status ferry_set_family_at(ferry_site site, ferry_device *device, ferry_family family)
{
    library *state = library_of(site, device);
    return state ? choose_family(site, state, family) : ferry_last_status();
}

ferry_family ferry_get_family_at(ferry_site site, ferry_device *device)
{
    const library *state = library_of(site, device);
    return state ? state->family : FERRY_FAMILY_AUTO;
}

ferry_status ferry_set_tuning_at(ferry_site site, ferry_device *device, const char *settings)
{
    library *state = library_of(site, device);
    return state ? tuning_replace(site, state, settings, "the tuning") : ferry_last_status();
}

const char *ferry_warp_options_at(ferry_site site, ferry_device *device)
{
    const library *state = library_of(site, device);
    return state ? state->warp_options : NULL;
}

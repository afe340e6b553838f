#include "context.h"

#include "base/numbers.h"
#include "managed_pages.h"
#include "registry.h"

#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>

static pthread_mutex_t open_lock = PTHREAD_MUTEX_INITIALIZER;
static const ferry_device_info *listed[MAX_DEVICES];
static size_t listed_count;
static context contexts[MAX_DEVICES];
static atomic_bool is_open[MAX_DEVICES];
static _Thread_local int current_ordinal;

/* FERRY_DEVICE chooses. Without it they are all of the best kind, so that a CPU does not pass for a second GPU. */
static cudaError_t count_devices(int *count)
{
    pthread_mutex_lock(&open_lock);
    if (listed_count == 0)
        listed_count = smaller(ferry_match_devices_at(here(), NULL, listed, MAX_DEVICES), MAX_DEVICES);
    *count = (int)listed_count;
    pthread_mutex_unlock(&open_lock);
    return *count > 0 ? cudaSuccess : fail_as(cudaErrorNoDevice);
}

cudaError_t context_describe(int ordinal, const ferry_device_info **info)
{
    int count = 0;
    TRY(count_devices(&count));
    if (ordinal < 0 || ordinal >= count)
        return fail(cudaErrorInvalidDevice, "there is no device %d: the last is %d. FERRY_DEVICE chooses them.",
                    ordinal, count - 1);
    *info = is_open[ordinal] ? contexts[ordinal].info : listed[ordinal];
    return cudaSuccess;
}

static bool is_switched_on(const char *variable)
{
    const char *value = getenv(variable);
    return value && strcmp(value, "1") == 0;
}

/* A device that is not open yet does not show that these variables will make it behave as a card. */
static bool will_share_host_memory(const ferry_device_info *info)
{
    return info->shares_host_memory && info->has_zero_copy && !is_switched_on("FERRY_DISCRETE") &&
           !is_switched_on("FERRY_CHECK");
}

static bool has_address_limit(void)
{
    struct rlimit limit;
    return getrlimit(RLIMIT_AS, &limit) == 0 && limit.rlim_cur != RLIM_INFINITY;
}

/* Real addresses are CUDA's own rule, but managed memory moves to a card only without them. That takes margins, for
 * which `ulimit -v` leaves no room. */
static bool wants_real_addresses(const ferry_device_info *info)
{
    return registry_needs_real_addresses() || !registry_expects_managed_memory() || will_share_host_memory(info) ||
           has_address_limit();
}

/* Every device with flags can have real addresses. */
bool context_has_concurrent_access(int ordinal, const ferry_device_info *info)
{
    return info->has_flags && (is_open[ordinal] ? info->has_real_addresses : wants_real_addresses(info));
}

/* A device that has no real addresses still runs every kernel that follows no stored pointer. */
static ferry_device *open_device(const ferry_device_info *info)
{
    char selector[24];
    snprintf(selector, sizeof selector, "%zu", info->index);
    ferry_open_options options = {.struct_size = sizeof options, .selector = selector};
    options.real_addresses = wants_real_addresses(info);
    ferry_device *device = ferry_open_with_at(here(), &options);
    if (device || !options.real_addresses || ferry_last_status() != FERRY_ERR_UNSUPPORTED)
        return device;
    options.real_addresses = false;
    return ferry_open_with_at(here(), &options);
}

static cudaError_t open_context(int ordinal)
{
    const ferry_device_info *info = NULL;
    TRY(context_describe(ordinal, &info));
    pthread_mutex_lock(&open_lock);
    ferry_device *device = is_open[ordinal] ? NULL : open_device(info);
    if (device) {
        contexts[ordinal] = (context){.ordinal = ordinal,
                                      .generation = contexts[ordinal].generation + 1,
                                      .device = device,
                                      .info = ferry_device_describe_at(here(), device)};
        is_open[ordinal] = true;
    }
    const bool opened = is_open[ordinal];
    pthread_mutex_unlock(&open_lock);
    return opened ? cudaSuccess : fail_as(cudaErrorInitializationError);
}

cudaError_t context_current(context **current)
{
    if (!is_open[current_ordinal])
        TRY(open_context(current_ordinal));
    *current = &contexts[current_ordinal];
    return context_check(*current);
}

cudaError_t context_check(const context *owner)
{
    const cudaError_t fatal = owner->fatal;
    return fatal == cudaSuccess ? cudaSuccess : fail_again(fatal);
}

context *context_if_open(int ordinal)
{
    return is_open[ordinal] ? &contexts[ordinal] : NULL;
}

bool context_is_alive(const context *owner, uint64_t generation)
{
    return is_open[owner->ordinal] && owner->generation == generation;
}

int context_ordinal_of(const ferry_device *device)
{
    for (int i = 0; i < MAX_DEVICES; i++)
        if (is_open[i] && contexts[i].device == device)
            return i;
    return -1;
}

cudaError_t context_close(void)
{
    if (!is_open[current_ordinal])
        return cudaSuccess;
    /* Host functions that the close waits for may still look the device up. */
    const ferry_status status = ferry_close_at(here(), contexts[current_ordinal].device);
    managed_pages_remove_device(current_ordinal);
    is_open[current_ordinal] = false;
    return from_ferry(status);
}

cudaError_t cudaGetDeviceCount(int *count)
{
    return count ? count_devices(count) : fail_null("the pointer for the count");
}

cudaError_t cudaGetDevice(int *device)
{
    if (!device)
        return fail_null("the pointer for the device");
    *device = current_ordinal;
    return cudaSuccess;
}

cudaError_t cudaSetDevice(int device)
{
    TRY(open_context(device));
    current_ordinal = device;
    return cudaSuccess;
}

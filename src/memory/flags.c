/* The host's side of <ferry/signalling.h>. */
#include "base/backoff.h"
#include "memory/lookup.h"
#include "memory/memory.h"
#include "stream/streams.h"

#include <ferry/signalling.h>

#include <math.h>

static ferry_status check_flag(ferry_site site, const uint32_t *flag)
{
    command_range range;
    if (error_check_handle(site, flag, "the flag") != FERRY_OK ||
        memory_locate(flag, sizeof *flag, ACCESS_READ, &range) != FERRY_OK)
        return error_locate(site);
    if (!range.storage || allocation_find(flag)->kind != FERRY_MEM_MAPPED || (uintptr_t)flag % sizeof *flag != 0)
        return ferry_set_error_at(site, FERRY_ERR_INVALID,
                                  "%p is not a flag. Use an aligned uint32_t in FERRY_MEM_MAPPED memory.",
                                  (const void *)flag);
    if (!range.storage->device->info.has_flags)
        return ferry_set_error_at(
            site, FERRY_ERR_UNSUPPORTED,
            "flags are unsupported on %s, whose driver has no atomics that reach the host. End the "
            "kernel and wait for it instead.",
            range.storage->device->info.name);
    return device_check(site, range.storage->device);
}

ferry_status ferry_flag_set_at(ferry_site site, uint32_t *flag, uint32_t value)
{
    const ferry_status status = check_flag(site, flag);
    if (status != FERRY_OK)
        return status;
    /* A full barrier, since a release does not order writes to write-combined memory. */
    __atomic_exchange_n(flag, value, __ATOMIC_SEQ_CST);
    return FERRY_OK;
}

ferry_status ferry_flag_wait_at(ferry_site site, const uint32_t *flag, uint32_t value, double seconds)
{
    backoff waiting = {0};
    if (check_flag(site, flag) != FERRY_OK || deadline_after(site, seconds, &waiting.deadline) != FERRY_OK)
        return ferry_last_status();
    if (isinf(seconds))
        return ferry_set_error_at(
            site, FERRY_ERR_INVALID,
            "a wait for a flag needs a finite time, since its kernel may have ended without setting it");
    while (__atomic_load_n(flag, __ATOMIC_ACQUIRE) != value) {
        if (!backoff_pause(&waiting))
            return FERRY_PENDING;
    }
    return FERRY_OK;
}

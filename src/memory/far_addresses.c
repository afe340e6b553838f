/* The addresses from 2^62 to 2^63 are cut into slots of 1 TiB. Records are never freed, so a look-up needs no lock. */
#include "memory/far_addresses.h"

#include "base/error.h"
#include "base/numbers.h"
#include "base/text.h"
#include "os/thread.h"

#include <stdlib.h>

enum {
    SLOT_BITS = 40,
    GROUP_SLOTS = 1 << 10,
    SLOT_COUNT = 1 << 22,
    FREES_HELD_BACK = 1024
};

#define FIRST_ADDRESS ((uint64_t)SLOT_COUNT << SLOT_BITS)
#define SLOT_BYTES ((uint64_t)1 << SLOT_BITS)

static _Atomic(allocation *) groups[SLOT_COUNT / GROUP_SLOTS];
static os_mutex lock = OS_MUTEX_INIT;
static size_t slots_used;
static list quarantine; /* oldest first */
static size_t quarantine_count;

allocation *far_address_find(const void *pointer)
{
    const uint64_t slot = ((uintptr_t)pointer - FIRST_ADDRESS) >> SLOT_BITS;
    allocation *group = slot < SLOT_COUNT ? groups[slot / GROUP_SLOTS] : NULL;
    return group ? &group[slot % GROUP_SLOTS] : NULL;
}

static allocation *take_slot(void)
{
    if (quarantine_count > (slots_used < SLOT_COUNT ? FREES_HELD_BACK : 0)) {
        quarantine_count--;
        return CONTAINER_OF(list_take_first(&quarantine), allocation, link);
    }
    if (slots_used == SLOT_COUNT) {
        error_set(FERRY_ERR_OUT_OF_MEMORY,
                  "%d allocations have margins, which is the limit. Make fewer and larger ones.", SLOT_COUNT);
        return NULL;
    }
    _Atomic(allocation *) *group = &groups[slots_used / GROUP_SLOTS];
    if (!*group)
        *group = calloc(GROUP_SLOTS, sizeof(allocation));
    if (!*group) {
        error_out_of_host_memory();
        return NULL;
    }
    allocation *fresh = *group + slots_used % GROUP_SLOTS;
    fresh->base = (char *)(uintptr_t)(FIRST_ADDRESS + slots_used++ * SLOT_BYTES);
    return fresh;
}

allocation *far_address_take(size_t bytes, size_t margin)
{
    const size_t lead = round_up(smaller(margin, SIZE_MAX / 4), 16 * MIB);
    if (sizeof(void *) < sizeof(uint64_t) || capped_sum(bytes, 2 * lead) >= SLOT_BYTES) {
        error_set(FERRY_ERR_OUT_OF_MEMORY, "there is no address space for %s with margins of %s",
                  byte_count(bytes).text, byte_count(margin).text);
        return NULL;
    }
    os_lock(&lock);
    allocation *record = take_slot();
    os_unlock(&lock);
    if (record) {
        record->base = (char *)(uintptr_t)((uintptr_t)record->base / SLOT_BYTES * SLOT_BYTES + lead);
        record->margin = margin;
    }
    return record;
}

void far_address_return(allocation *record)
{
    os_lock(&lock);
    list_append(&quarantine, &record->link);
    quarantine_count++;
    os_unlock(&lock);
}

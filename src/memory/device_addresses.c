/* Addresses come from arenas, each cut into slots of one power of two. A two-level table leads from an address to its
 * arena, and a shift to the slot's record. Nothing here is ever freed, which is what lets a look-up go without a lock.
 */
#include "memory/device_addresses.h"

#include "base/error.h"
#include "base/numbers.h"
#include "base/text.h"
#include "os/pages.h"

#include <stdlib.h>

enum {
    SMALLEST_SLOT_BITS = 12,
    GRANULE_BITS = 24, /* an arena is a whole number of these */
    LEVEL_BITS = 12,
    ADDRESS_BITS = GRANULE_BITS + 2 * LEVEL_BITS
};

typedef struct {
    char *base;
    unsigned slot_bits;
    size_t slot_count;
    size_t slots_used;
    allocation records[];
} arena;

typedef struct {
    _Atomic(arena *) arenas[1 << LEVEL_BITS];
} directory;

typedef struct {
    arena *newest;
    list resting; /* oldest first */
    size_t resting_count;
} size_class;

static _Atomic(directory *) directories[1 << LEVEL_BITS];
static size_class classes[ADDRESS_BITS];
static os_mutex lock = OS_MUTEX_INIT;

static _Atomic(arena *) *table_entry(uint64_t address)
{
    if (address >> ADDRESS_BITS != 0)
        return NULL;
    directory *found = atomic_load_explicit(&directories[address >> (GRANULE_BITS + LEVEL_BITS)], memory_order_acquire);
    return found ? &found->arenas[(address >> GRANULE_BITS) % (1 << LEVEL_BITS)] : NULL;
}

static arena *arena_of(const void *pointer)
{
    _Atomic(arena *) *entry = table_entry((uintptr_t)pointer);
    return entry ? atomic_load_explicit(entry, memory_order_acquire) : NULL;
}

allocation *device_address_find(const void *pointer)
{
    arena *found = arena_of(pointer);
    return found ? &found->records[((uintptr_t)pointer - (uintptr_t)found->base) >> found->slot_bits] : NULL;
}

static bool add_directories(uint64_t start, uint64_t bytes)
{
    const unsigned shift = GRANULE_BITS + LEVEL_BITS;
    for (uint64_t index = start >> shift; index <= (start + bytes - 1) >> shift; index++) {
        if (index >= COUNT_OF(directories))
            return false;
        if (!directories[index])
            directories[index] = calloc(1, sizeof(directory));
        if (!directories[index])
            return false;
    }
    return true;
}

static arena *create_arena(unsigned slot_bits)
{
    const size_t granule = (size_t)1 << GRANULE_BITS;
    const size_t bytes = larger(granule, (size_t)1 << slot_bits);
    const size_t slot_count = bytes >> slot_bits;
    char *base = os_reserve(bytes, granule);
    if (!base)
        return NULL;
    arena *made =
        add_directories((uintptr_t)base, bytes) ? calloc(1, sizeof *made + slot_count * sizeof(allocation)) : NULL;
    if (!made) {
        os_unmap(base, bytes);
        return NULL;
    }
    made->base = base;
    made->slot_bits = slot_bits;
    made->slot_count = slot_count;
    for (size_t offset = 0; offset < bytes; offset += granule)
        *table_entry((uintptr_t)base + offset) = made;
    return made;
}

static allocation *take_fresh(size_class *sizes, unsigned slot_bits)
{
    if (!sizes->newest || sizes->newest->slots_used == sizes->newest->slot_count) {
        arena *made = create_arena(slot_bits);
        if (!made)
            return NULL;
        sizes->newest = made;
    }
    arena *source = sizes->newest;
    allocation *record = &source->records[source->slots_used];
    record->base = source->base + (source->slots_used++ << slot_bits);
    return record;
}

allocation *device_address_take(size_t bytes)
{
    const unsigned slot_bits = (unsigned)larger(SMALLEST_SLOT_BITS, log2_up(bytes + 1));
    const size_t rest = larger(2, smaller(1024, GIB >> slot_bits));
    size_class *sizes = &classes[slot_bits];

    os_lock(&lock);
    allocation *record = sizes->resting_count > rest ? NULL : take_fresh(sizes, slot_bits);
    if (!record && sizes->resting_count > 0) {
        record = CONTAINER_OF(list_take_first(&sizes->resting), allocation, link);
        sizes->resting_count--;
    }
    os_unlock(&lock);
    if (!record)
        error_set(FERRY_ERR_OUT_OF_MEMORY,
                  "the host has no address space left for a device pointer to %s. Check `ulimit -v`.",
                  byte_count(bytes).words);
    return record;
}

void device_address_return(allocation *record)
{
    size_class *sizes = &classes[arena_of(record->base)->slot_bits];
    os_lock(&lock);
    list_append(&sizes->resting, &record->link);
    sizes->resting_count++;
    os_unlock(&lock);
}

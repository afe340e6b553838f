/* Addresses come from arenas: 16 MiB cut into slots of one power of two, or one larger slot. A two-level table leads
 * from an address to its arena, and a shift to the slot's record. An idle arena may give its addresses back to the
 * system, but its records are never freed, which is what lets a look-up go without a lock. An allocation with margins
 * lies in the middle of a larger slot. */
#include "memory/device_addresses.h"

#include "base/error.h"
#include "base/numbers.h"
#include "base/text.h"
#include "memory/far_addresses.h"
#include "os/pages.h"

#include <stdlib.h>

enum {
    SMALLEST_SLOT_BITS = 12,
    GRANULE_BITS = 24, /* an arena is a whole number of these */
    LEVEL_BITS = 12,
    ADDRESS_BITS = GRANULE_BITS + 2 * LEVEL_BITS,
    STEP_BITS = 3 /* large slots come in eight sizes for each doubling */
};

#define GRANULE ((size_t)1 << GRANULE_BITS)
/* Half of a 47-bit address space. */
#define MOST_BYTES_WITH_MARGINS (SIZE_MAX >> 18)

typedef struct {
    struct arena *newest;
    list quarantine; /* oldest first */
    size_t quarantine_count;
    list unmapped; /* arenas */
} size_class;

typedef struct arena {
    char *base;
    size_t bytes;
    size_class *sizes;
    unsigned slot_bits;
    size_t slots_used;
    size_t slots_live;
    list_link link; /* among the idle or the unmapped */
    allocation records[];
} arena;

typedef struct {
    _Atomic(arena *) arenas[1 << LEVEL_BITS];
} directory;

static _Atomic(directory *) directories[1 << LEVEL_BITS];
static size_class classes[64 << STEP_BITS];
static os_mutex lock = OS_MUTEX_INIT;
static list idle; /* arenas with no live slot, oldest first */
static size_t idle_bytes;
static size_t mapped_bytes;
static size_t most_idle_bytes;

static _Atomic(arena *) *table_entry(uint64_t address)
{
    if (address >> ADDRESS_BITS != 0)
        return NULL;
    directory *found = atomic_load_explicit(&directories[address >> (GRANULE_BITS + LEVEL_BITS)], memory_order_acquire);
    return found ? &found->arenas[(address >> GRANULE_BITS) % (1 << LEVEL_BITS)] : NULL;
}

static inline arena *arena_of(const void *pointer)
{
    _Atomic(arena *) *entry = table_entry((uintptr_t)pointer);
    return entry ? atomic_load_explicit(entry, memory_order_acquire) : NULL;
}

allocation *device_address_find(const void *pointer)
{
    arena *found = arena_of(pointer);
    return found ? &found->records[(uintptr_t)pointer % GRANULE >> found->slot_bits] : far_address_find(pointer);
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

static void set_entries(const arena *range, arena *value)
{
    for (size_t offset = 0; offset < range->bytes; offset += GRANULE)
        *table_entry((uintptr_t)range->base + offset) = value;
}

static void unmap_idle(size_t bytes_to_keep)
{
    while (idle_bytes > bytes_to_keep) {
        arena *oldest = CONTAINER_OF(list_take_first(&idle), arena, link);
        size_class *sizes = oldest->sizes;
        idle_bytes -= oldest->bytes;
        mapped_bytes -= oldest->bytes;
        set_entries(oldest, NULL);
        os_unmap(oldest->base, oldest->bytes);
        for (; oldest->slots_used > 0; sizes->quarantine_count--) {
            allocation *record = &oldest->records[--oldest->slots_used];
            record->phase = ALLOCATION_UNUSED;
            list_remove(&sizes->quarantine, &record->link);
        }
        sizes->newest = sizes->newest == oldest ? NULL : sizes->newest;
        list_append(&sizes->unmapped, &oldest->link);
    }
}

static arena *map_arena(size_class *sizes, size_t slot_bytes)
{
    if (!sizes->unmapped.first) {
        arena *made = calloc(1, sizeof *made + divide_up(GRANULE, slot_bytes) * sizeof(allocation));
        if (!made)
            return NULL;
        *made = (arena){.bytes = larger(GRANULE, slot_bytes), .sizes = sizes, .slot_bits = log2_down(slot_bytes)};
        list_append(&sizes->unmapped, &made->link);
    }
    arena *spare = CONTAINER_OF(sizes->unmapped.first, arena, link);
    spare->base = os_reserve(spare->bytes, GRANULE);
    if (spare->base && add_directories((uintptr_t)spare->base, spare->bytes)) {
        list_remove(&sizes->unmapped, &spare->link);
        set_entries(spare, spare);
        mapped_bytes += spare->bytes;
        most_idle_bytes = os_address_limit() / 16;
        return spare;
    }
    if (spare->base)
        os_unmap(spare->base, spare->bytes);
    return NULL;
}

/* An arena with no slot used is new, and was never listed as idle. */
static void note_live(arena *source)
{
    if (source->slots_live++ > 0 || source->slots_used == 0)
        return;
    list_remove(&idle, &source->link);
    idle_bytes -= source->bytes;
}

/* Margins must not take the last addresses of a process that has few, as under `ulimit -v` or a sanitizer. */
static bool has_room_for_margins(size_t slot_bytes)
{
    const size_t probe_bytes = capped_product(slot_bytes, 4);
    void *probe = mapped_bytes + slot_bytes <= MOST_BYTES_WITH_MARGINS ? os_reserve(probe_bytes, GRANULE) : NULL;
    if (probe)
        os_unmap(probe, probe_bytes);
    return probe != NULL;
}

static size_t frees_held_back(size_t slot_bytes, bool has_margins)
{
    if (slot_bytes > GRANULE)
        return has_margins ? 64 : 2;
    return larger(2, smaller(1024, smaller(GIB, most_idle_bytes / 16) >> log2_down(slot_bytes)));
}

static allocation *take_slot(size_class *sizes, size_t slot_bytes, bool has_margins)
{
    const bool reuses_freed = sizes->quarantine_count > frees_held_back(slot_bytes, has_margins);
    if (!reuses_freed && (!sizes->newest || sizes->newest->slots_used * slot_bytes == sizes->newest->bytes))
        sizes->newest = !has_margins || has_room_for_margins(slot_bytes) ? map_arena(sizes, slot_bytes) : NULL;
    if (!reuses_freed && sizes->newest) {
        arena *source = sizes->newest;
        note_live(source);
        allocation *fresh = &source->records[source->slots_used];
        fresh->base = source->base + source->slots_used++ * slot_bytes;
        return fresh;
    }
    if (sizes->quarantine_count == 0)
        return NULL;
    allocation *oldest = CONTAINER_OF(list_take_first(&sizes->quarantine), allocation, link);
    sizes->quarantine_count--;
    note_live(arena_of(oldest->base));
    return oldest;
}

allocation *device_address_take(size_t bytes, size_t margin)
{
    const size_t lead = round_up(smaller(margin, MOST_BYTES_WITH_MARGINS), GRANULE);
    const size_t needed = bytes + 1 + 2 * lead;
    const size_t whole = power_of_two_up(larger(needed, (size_t)1 << SMALLEST_SLOT_BITS));
    const size_t slot_bytes = whole <= GRANULE ? whole : round_up(needed, larger(GRANULE, whole / 2 >> STEP_BITS));
    const unsigned doubling = log2_down(slot_bytes);
    size_class *sizes = &classes[((doubling - 1) << STEP_BITS) + (slot_bytes >> (doubling - STEP_BITS))];

    os_lock(&lock);
    allocation *record = take_slot(sizes, slot_bytes, margin > 0);
    if (!record && idle_bytes > lead) {
        unmap_idle(0);
        record = take_slot(sizes, slot_bytes, margin > 0);
    }
    if (record && slot_bytes > GRANULE) {
        record->base = arena_of(record->base)->base + lead;
        record->margin = margin;
    }
    os_unlock(&lock);
    if (!record && margin)
        error_set(FERRY_ERR_OUT_OF_MEMORY,
                  "the host has no address space left for margins of %s round another allocation. Make fewer and "
                  "larger ones, or check `ulimit -v`.",
                  byte_count(margin).text);
    else if (!record)
        error_set(FERRY_ERR_OUT_OF_MEMORY,
                  "the host has no address space left for a device pointer to %s. Check `ulimit -v`.",
                  byte_count(bytes).text);
    return record;
}

void device_address_return(allocation *record)
{
    arena *source = arena_of(record->base);
    if (!source) {
        far_address_return(record);
        return;
    }
    os_lock(&lock);
    list_append(&source->sizes->quarantine, &record->link);
    source->sizes->quarantine_count++;
    if (--source->slots_live == 0) {
        list_append(&idle, &source->link);
        idle_bytes += source->bytes;
        unmap_idle(most_idle_bytes);
    }
    os_unlock(&lock);
}

void device_addresses_trim(void)
{
    os_lock(&lock);
    unmap_idle(8 * GRANULE);
    os_unlock(&lock);
}

/* Each allocation has a short list of written intervals. When in doubt bytes count as written, so no finding is
 * false. */
#include "check/written.h"

#include "base/numbers.h"
#include "check/footprint.h"
#include "memory/kind.h"
#include "memory/lookup.h"

#include <stdlib.h>
#include <string.h>

enum {
    MAX_INTERVALS = 64
};

typedef struct {
    size_t start;
    size_t end;
} interval;

/* The intervals are sorted, with a gap between each and the next. */
struct written_bytes {
    size_t count;
    interval intervals[MAX_INTERVALS + 1];
    uint64_t launches_at_allocation;
};

/* Stands for a record that could not be made. */
static struct written_bytes everything = {.count = 1, .intervals = {{0, SIZE_MAX}}};
/* Counts the kernels that may follow stored pointers. After one, all memory with a real address counts as written. */
static _Atomic uint64_t launches;
static os_mutex lock = OS_MUTEX_INIT;

static allocation *device_allocation_of(const command_range *range)
{
    allocation *owner = !range_is_on_host(range) && range->address ? allocation_find(range->address) : NULL;
    const bool is_tracked = owner && owner->kind == FERRY_MEM_DEVICE && owner->device->info.is_checked &&
                            !owner->is_exposed && owner->behaviour != &internal_kind;
    return is_tracked ? owner : NULL;
}

static interval interval_of(const allocation *owner, const command_range *range)
{
    const size_t start = (size_t)(range->address - owner->base);
    return (interval){start - range_lead(range), start + range->bytes};
}

static void add_interval(struct written_bytes *written, interval added)
{
    interval *all = written->intervals;
    size_t first = 0;
    while (first < written->count && all[first].end < added.start)
        first++;
    size_t end = first;
    for (; end < written->count && all[end].start <= added.end; end++)
        added = (interval){smaller(added.start, all[end].start), larger(added.end, all[end].end)};
    memmove(&all[first + 1], &all[end], (written->count - end) * sizeof *all);
    all[first] = added;
    written->count += 1 - (end - first);
    if (written->count > MAX_INTERVALS) {
        all[0].end = all[MAX_INTERVALS].end;
        written->count = 1;
    }
}

/* How many of the bytes are written, and the first that is not. */
static size_t count_written(const struct written_bytes *written, interval asked, size_t *first_unwritten)
{
    size_t count = 0;
    *first_unwritten = asked.start;
    for (size_t i = 0; written && i < written->count; i++) {
        const interval known = written->intervals[i];
        if (known.start < asked.end && asked.start < known.end)
            count += smaller(known.end, asked.end) - larger(known.start, asked.start);
        if (known.start <= *first_unwritten && *first_unwritten < known.end)
            *first_unwritten = known.end;
    }
    return count;
}

/* The bytes of a copy's source that nothing wrote. Rows with gaps between them count only if none is written. */
static size_t unwritten_in_source(const command *copy, size_t *first)
{
    const command_range *from = &copy->ranges[1];
    const allocation *owner = device_allocation_of(from);
    if (!owner)
        return 0;
    os_lock(&lock);
    const bool was_in_reach =
        owner->device->info.has_real_addresses && owner->written && owner->written->launches_at_allocation != launches;
    const size_t written = count_written(was_in_reach ? &everything : owner->written, interval_of(owner, from), first);
    os_unlock(&lock);
    return from->reach == RANGE_WITH_GAPS && written > 0 ? 0 : from->bytes - written;
}

ferry_status written_check(const command *record)
{
    size_t first = 0;
    const bool downloads = record->type->kind == COMMAND_COPY &&
                           (range_is_on_host(&record->ranges[0]) || command_describe(record, NULL).feeds_download);
    const size_t unwritten = downloads ? unwritten_in_source(record, &first) : 0;
    if (unwritten == 0)
        return FERRY_OK;
    return error_set(FERRY_ERR_CHECK,
                     "%s downloads %zu bytes that nothing has written, from offset %zu of %s. Fill or write them "
                     "first, or copy less.",
                     name_command(record).text, unwritten, first,
                     allocation_name(device_allocation_of(&record->ranges[1])).text);
}

void written_begin(allocation *made)
{
    if (!made->device->info.has_real_addresses)
        return;
    struct written_bytes *none = calloc(1, sizeof *none);
    if (none)
        none->launches_at_allocation = launches;
    os_lock(&lock);
    made->written = none ? none : &everything;
    os_unlock(&lock);
}

void written_record(const command *record, const ferry_device *device)
{
    launches += may_reach_anything(record, device);
    size_t first = 0;
    if (record->type->kind == COMMAND_COPY && unwritten_in_source(record, &first) == record->ranges[1].bytes)
        return;
    for (const command_range *range = record->ranges; range && range < record->ranges + record->range_count; range++) {
        allocation *owner = range->access & ACCESS_WRITE ? device_allocation_of(range) : NULL;
        if (!owner)
            continue;
        os_lock(&lock);
        if (!owner->written)
            owner->written = calloc(1, sizeof *owner->written);
        if (owner->written && owner->written != &everything)
            add_interval(owner->written, interval_of(owner, range));
        else
            owner->written = &everything;
        os_unlock(&lock);
    }
}

void written_forget(allocation *freed)
{
    os_lock(&lock);
    if (freed->written != &everything)
        free(freed->written);
    freed->written = NULL;
    os_unlock(&lock);
}

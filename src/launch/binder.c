#include "launch/binder.h"

#include "base/numbers.h"
#include "launch/arguments.h"
#include "memory/kind.h"
#include "memory/memory.h"
#include "signature/types.h"
#include "stream/streams.h"
#include "transfer/transfer.h"

#include <ferry/memory.h>

static uintptr_t start_of(const bound_range *item)
{
    return (uintptr_t)item->source.address;
}

static uintptr_t end_of(const bound_range *item)
{
    return start_of(item) + item->source.bytes;
}

/* A snapshot and constant memory never share a buffer with the ranges that they overlap. */
static bool stands_alone(const binder *plan, const bound_range *item)
{
    return item->source.is_snapshot || plan->needs[item->index].is_constant;
}

static bool goes_before(const binder *plan, const bound_range *a, const bound_range *b)
{
    return stands_alone(plan, a) != stands_alone(plan, b) ? stands_alone(plan, b) : start_of(a) < start_of(b);
}

static void gather(binder *plan, size_t index)
{
    const command_range *range = &plan->ranges[index];
    /* A driver holds a `constant` argument's whole buffer to its limit, however little of it the kernel reads. */
    const bool outgrows = plan->needs[index].is_constant && range->reach != RANGE_UNDECLARED &&
                          range->allocation_bytes > stream_device(plan->stream)->info.constant_memory_bytes;
    const bool is_empty = !range->storage && range->bytes == 0;
    if ((range_has_buffer(range) || is_empty) && !outgrows)
        return;
    bound_range added = {.source = *range, .index = index};
    if (range->reach == RANGE_UNDECLARED) {
        added.source.address -= range->offset;
        added.source.offset = 0;
        added.source.bytes = range->allocation_bytes;
    }
    size_t place = plan->moved_count++;
    for (; place > 0 && goes_before(plan, &added, &plan->moved[place - 1]); place--)
        plan->moved[place] = plan->moved[place - 1];
    plan->moved[place] = added;
}

/* Ranges that overlap. They go together, so that the kernel sees them alias. */
typedef struct {
    bound_range *first;
    bound_range *end;
    uintptr_t last_byte_end;
    bool is_written;
    bool is_written_anywhere; /* through a bare pointer */
} group;

static bool can_stay(const binder *plan, const group *all, size_t index)
{
    const command_range *range = &plan->ranges[index];
    const range_needs *needs = &plan->needs[index];
    if (needs->in_place_alignment == 0 || range_has_buffer(range))
        return false;
    /* A snapshot is a copy of its own: aligned and private, but no longer an alias. */
    if (range->is_snapshot)
        return true;
    if (!range_writes(range) &&
        (needs->may_write || (all->end - all->first > 1 && !all->is_written && range_is_small_input(range))))
        return false;
    /* A pointer into a mirror is aligned as one into device memory is: only as far as the program has seen to it. */
    const uintptr_t pointer = (uintptr_t)range->address;
    const uintptr_t base = range->storage && range->storage->is_copied_per_launch ? pointer - range->offset : pointer;
    return pointer % needs->alignment == 0 &&
           (pointer % needs->in_place_alignment == 0 || base % needs->in_place_alignment == 0);
}

/* The first range whose pointer would be misaligned in a buffer that starts at `origin`, or NULL. */
static const bound_range *find_misaligned(const binder *plan, const group *all, uintptr_t origin)
{
    for (const bound_range *item = all->first; item < all->end; item++) {
        if (((uintptr_t)plan->ranges[item->index].address - origin) % plan->needs[item->index].alignment != 0)
            return item;
    }
    return NULL;
}

static ferry_status give_buffer(binder *plan, const group *all)
{
    /* Pointers that start apart keep the host's alignment, if that is enough for their types. */
    uintptr_t origin = start_of(all->first) - start_of(all->first) % WIDEST_ALIGNMENT;
    if (start_of(all->end - 1) == start_of(all->first) || find_misaligned(plan, all, origin))
        origin = start_of(all->first);
    const bound_range *misaligned = find_misaligned(plan, all, origin);
    plan->failed_argument = plan->needs[(misaligned ? misaligned : all->first)->index].argument;
    if (misaligned)
        return error_set(FERRY_ERR_INVALID,
                         "it starts %zu bytes into memory that the launch copies as one, and its type must be aligned "
                         "to %zu. Move the pointer, or take a narrower type and use vload.",
                         (size_t)((uintptr_t)plan->ranges[misaligned->index].address - origin),
                         plan->needs[misaligned->index].alignment);

    command_range *buffers = plan->scratch[all->first - plan->moved];
    for (size_t i = 0; i < 1U + all->is_written_anywhere; i++) {
        if (memory_take_scratch(stream_device(plan->stream), plan->stream, all->last_byte_end - origin, &buffers[i]) !=
            FERRY_OK)
            return ferry_last_status();
    }
    for (bound_range *item = all->first; item < all->end; item++) {
        command_range *range = &plan->ranges[item->index];
        item->copy = range_part(buffers[0], start_of(item) - origin, item->source.bytes);
        item->copy.access = range->access;
        *range = range_part(item->copy, (uintptr_t)range->address - start_of(item), range->bytes);
    }
    return FERRY_OK;
}

/* Start from zero. False after the last. */
static bool next_group(binder *plan, group *all)
{
    bound_range *first = all->end ? all->end : plan->moved;
    const bound_range *last = plan->moved + plan->moved_count;
    if (first == last)
        return false;
    *all = (group){.first = first, .end = first};
    do {
        const command_range *range = &all->end->source;
        all->last_byte_end = larger(all->last_byte_end, end_of(all->end));
        all->is_written |= range_writes(range);
        all->is_written_anywhere |= range_writes(range) && range->reach == RANGE_UNDECLARED;
        all->end++;
    } while (all->end < last && !stands_alone(plan, all->end) && start_of(all->end) < all->last_byte_end);
    return true;
}

ferry_status binder_plan(binder *plan, ferry_stream *stream, const command *record, const range_needs *needs)
{
    plan->stream = stream;
    plan->bound = *record;
    plan->bound.ranges = plan->ranges;
    plan->needs = needs;
    plan->moved_count = 0;
    for (size_t i = 0; i < record->range_count; i++) {
        plan->ranges[i] = record->ranges[i];
        plan->scratch[i][0].storage = plan->scratch[i][1].storage = NULL;
        gather(plan, i);
    }
    for (group all = {0}; next_group(plan, &all);) {
        bool stays = stream_device(stream)->info.uses_host_memory_in_place;
        for (const bound_range *item = all.first; item < all.end && stays; item++)
            stays = can_stay(plan, &all, item->index);
        if (!stays && give_buffer(plan, &all) != FERRY_OK)
            return ferry_last_status();
    }
    return FERRY_OK;
}

/* Copies each byte of the ranges that have this access once: up for a read, down for a write. */
static void copy_ranges(const binder *plan, const group *all, access_mode access)
{
    uintptr_t copied_to = 0;
    for (const bound_range *item = all->first; item < all->end; item++) {
        const size_t skipped = larger(copied_to, start_of(item)) - start_of(item);
        if (!(item->source.access & access) || skipped >= item->source.bytes)
            continue;
        const command_range source = range_part(item->source, skipped, item->source.bytes - skipped);
        const command_range copy = range_part(item->copy, skipped, source.bytes);
        transfer_submit_row(plan->bound.site, plan->stream, access == ACCESS_READ ? &copy : &source,
                            access == ACCESS_READ ? &source : &copy);
        copied_to = end_of(item);
    }
}

static void upload(binder *plan, const group *all)
{
    const command_range *buffers = plan->scratch[all->first - plan->moved];
    if (!buffers[0].storage) {
        if (!all->is_written)
            stream_take_input(plan->stream, &plan->bound, &plan->ranges[all->first->index]);
        return;
    }
    copy_ranges(plan, all, ACCESS_READ);
    if (buffers[1].storage && buffers[1].bytes > 0)
        transfer_submit_row(plan->bound.site, plan->stream, &buffers[1], &buffers[0]);
}

static void download(const binder *plan, const group *all)
{
    const command_range *buffers = plan->scratch[all->first - plan->moved];
    const bound_range *whole = all->first;
    while (buffers[1].storage && whole->source.reach != RANGE_UNDECLARED)
        whole++;
    if (buffers[1].storage && whole->source.bytes > 0) {
        const command_range before = range_part(buffers[1], whole->copy.offset, whole->copy.bytes);
        transfer_submit_changes(plan->bound.site, plan->stream, &whole->source, &whole->copy, &before);
    } else if (buffers[0].storage) {
        copy_ranges(plan, all, ACCESS_WRITE);
    }
}

static ferry_status submit(binder *plan)
{
    bool needs_copy_lock = false;
    for (size_t i = 0; i < plan->moved_count; i++)
        needs_copy_lock |= plan->moved[i].copy.storage && plan->moved[i].source.storage &&
                           plan->moved[i].source.storage->is_copied_per_launch;
    os_mutex *launch_copy_lock = &stream_device(plan->stream)->memory->launch_copy_lock;
    stream_begin(plan->stream);
    for (const bound_range *item = plan->moved; item < plan->moved + plan->moved_count; item++)
        stream_await_input(plan->stream, &item->source, box_of_row(start_of(item), item->source.bytes));
    if (needs_copy_lock)
        os_lock(launch_copy_lock);
    for (group all = {0}; next_group(plan, &all);) {
        WITH_ORIGIN (ORIGIN_STEP, "the launch")
            upload(plan, &all);
    }
    stream_submit(plan->stream, &plan->bound);
    for (group all = {0}; next_group(plan, &all);) {
        WITH_ORIGIN (ORIGIN_STEP, "the launch")
            download(plan, &all);
    }
    if (needs_copy_lock)
        os_unlock(launch_copy_lock);
    return stream_end(plan->bound.site, plan->stream);
}

ferry_status binder_finish(binder *plan, ferry_status status)
{
    status = status == FERRY_OK ? submit(plan) : stream_refuse(plan->bound.site, plan->stream);
    for (size_t i = 0; i < plan->moved_count; i++) {
        for (size_t j = 0; j < 2 && plan->scratch[i][j].storage; j++)
            memory_return_scratch(&plan->scratch[i][j]);
    }
    return status;
}

static ferry_status locate_range(ferry_site site, const ferry_arg *arg, command_range *range)
{
    if (arg->kind < FERRY_ARG_IN || arg->kind > FERRY_ARG_INOUT)
        return error_set(FERRY_ERR_INVALID, "only a range can be bound. Pass ferry_in, ferry_out or ferry_inout.");
    return arg->as.pointer ? argument_locate_range(arg, false, range) : error_null(site, "the range's pointer");
}

static bool binds_in_place(const ferry_stream *stream, const command_range *range)
{
    return argument_needs_no_range(range) || stream_device(stream)->info.uses_host_memory_in_place;
}

void *ferry_bind_at(ferry_site site, ferry_stream *stream, ferry_arg range)
{
    command_range source;
    if (stream_check(site, stream) != FERRY_OK)
        return NULL;
    if (locate_range(site, &range, &source) != FERRY_OK ||
        argument_check_device(stream_device(stream), &source) != FERRY_OK) {
        stream_refuse(site, stream);
        return NULL;
    }
    if (binds_in_place(stream, &source))
        return (void *)source.address;
    void *copy = ferry_scratch_at(site, stream, source.bytes);
    if (copy && (source.access & ACCESS_READ) &&
        ferry_copy_at(site, stream, copy, source.address, source.bytes) != FERRY_OK) {
        ferry_free_at(site, copy);
        return NULL;
    }
    return copy;
}

ferry_status ferry_unbind_at(ferry_site site, ferry_stream *stream, void *bound, ferry_arg range)
{
    command_range source;
    if (stream_check(site, stream) != FERRY_OK)
        return ferry_last_status();
    if (!bound)
        error_null(site, "the bound pointer");
    if (!bound || locate_range(site, &range, &source) != FERRY_OK)
        return stream_refuse(site, stream);
    if ((bound == source.address) != binds_in_place(stream, &source))
        return ferry_fail_at(site, stream, FERRY_ERR_INVALID, "%p is not what ferry_bind returned for this range",
                             bound);
    if (bound == source.address)
        return stream_status(site, stream);
    const ferry_status status =
        ferry_copy_at(site, stream, (void *)source.address, bound, range_writes(&source) ? source.bytes : 0);
    return ferry_free_at(site, bound) == FERRY_OK ? status : stream_refuse(site, stream);
}

/* Host memory as a kernel's argument: used in place where the device can, otherwise copied there and back. */
#include "base/numbers.h"
#include "base/origin.h"
#include "launch/record.h"
#include "memory/kind.h"
#include "memory/lookup.h"
#include "memory/memory.h"
#include "signature/types.h"
#include "transfer/transfer.h"

/* One argument's host memory. */
typedef struct {
    command_range host;
    command_range copy;
    command_range *bound; /* the launch's range, which is pointed at the device's copy */
    size_t lead;          /* from the start of `host` to the argument's pointer */
    size_t parameter;
    bool is_table;
    bool stands_alone; /* it shares its buffer with no other */
} parcel;

typedef struct {
    parcel parcels[FERRY_MAX_ARGUMENTS]; /* those that stand alone last, the rest by address */
    size_t parcel_count;
    command_range buffers[FERRY_MAX_ARGUMENTS];
    size_t buffer_count;
    bool holds_stand_ins;
} shipment;

static bool can_use_in_place(const launch_command *launch)
{
    const ferry_kernel *kernel = launch->kernel;
    if (!kernel->device->info.uses_host_memory_in_place)
        return false;
    for (size_t i = 0; i < kernel->info.parameter_count; i++) {
        const binding *bound = &launch_bindings(launch)[i];
        if (bound->kind != BINDING_MEMORY)
            continue;
        const command_range *range = &launch->header.ranges[bound->index];
        const size_t alignment = larger(kernel->pointer_alignment, parameter_alignment(kernel->info.parameters[i]));
        if (!kernel_can_reach(range) && (uintptr_t)range->host % alignment != 0)
            return false;
    }
    return true;
}

static bool goes_before(const parcel *a, const parcel *b)
{
    return a->stands_alone != b->stands_alone ? b->stands_alone
                                              : (uintptr_t)a->host.address < (uintptr_t)b->host.address;
}

static command_range with_lead(command_range range)
{
    if (range.lead > 0) {
        range.address -= range.lead;
        range.host -= range.lead;
        range.bytes += range.lead;
        range.lead = 0;
    }
    return range;
}

/* A driver holds a `constant` argument's whole buffer to its limit, however little of it the kernel reads. */
static bool outgrows_constant_memory(const command_range *range)
{
    const allocation *owner = allocation_find(range->address);
    return owner && !range->undeclared && owner->bytes > range->device->info.constant_memory_bytes;
}

static void gather_parcels(const launch_command *launch, shipment *goods)
{
    const bool in_place = can_use_in_place(launch);
    for (size_t i = 0; i < launch->kernel->info.parameter_count; i++) {
        const binding *bound = &launch_bindings(launch)[i];
        const bool is_table = bound->kind == BINDING_TABLE;
        if (!is_table && bound->kind != BINDING_MEMORY)
            continue;
        command_range *range = &launch->header.ranges[bound->index];
        const bool is_constant = launch->kernel->info.parameters[i]->kind == FERRY_PARAMETER_CONSTANT;
        if (!is_table && (kernel_can_reach(range) ? !(is_constant && outgrows_constant_memory(range)) : in_place))
            continue;
        goods->holds_stand_ins |= range->stands_in_for_shared;
        const parcel added = {
            .host = with_lead(*range),
            .lead = range->lead,
            .bound = range,
            .parameter = i,
            .is_table = is_table,
            .stands_alone = is_table || is_constant,
        };
        size_t place = goods->parcel_count++;
        for (; place > 0 && goes_before(&added, &goods->parcels[place - 1]); place--)
            goods->parcels[place] = goods->parcels[place - 1];
        goods->parcels[place] = added;
    }
}

static uintptr_t start_of(const parcel *item)
{
    return (uintptr_t)item->host.address;
}

static uintptr_t end_of(const parcel *item)
{
    return start_of(item) + item->host.bytes;
}

static command_range skip_bytes(command_range range, size_t bytes)
{
    range.bytes -= bytes;
    if (range.buffer) {
        range.offset += bytes;
    } else {
        range.address += bytes;
        range.host += bytes;
    }
    return range;
}

/* The first of these parcels whose pointer would be misaligned in a buffer that starts at `origin`, or NULL. */
static const parcel *find_misaligned(const launch_command *launch, const parcel *first, const parcel *last,
                                     uintptr_t origin)
{
    for (const parcel *item = first; item <= last; item++) {
        if ((start_of(item) + item->lead - origin) %
                parameter_alignment(launch->kernel->info.parameters[item->parameter]) !=
            0)
            return item;
    }
    return NULL;
}

/* Gives one buffer to the parcel at `*next` and all that overlap it, so that the kernel sees them alias. */
static ferry_status pack(const launch_command *launch, ferry_stream *stream, shipment *goods, size_t *next)
{
    parcel *first = &goods->parcels[*next];
    parcel *last = first;
    uintptr_t end = end_of(first);
    for (++*next; *next < goods->parcel_count && !last[1].stands_alone && start_of(last + 1) < end; ++*next)
        end = larger(end, end_of(++last));

    /* Pointers that start apart keep the host's alignment, if that is enough for their types. */
    uintptr_t origin = start_of(first) - start_of(first) % WIDEST_ALIGNMENT;
    if (start_of(last) == start_of(first) || find_misaligned(launch, first, last, origin))
        origin = start_of(first);
    const parcel *misaligned = find_misaligned(launch, first, last, origin);
    if (misaligned) {
        error_set(FERRY_ERR_INVALID,
                  "it starts %zu bytes into memory that the launch ships as one, and its type must be aligned to %zu. "
                  "Move the pointer, or take a narrower type and use vload.",
                  (size_t)(start_of(misaligned) + misaligned->lead - origin),
                  parameter_alignment(launch->kernel->info.parameters[misaligned->parameter]));
        return launch_blame(launch, misaligned->parameter);
    }
    command_range *buffer = &goods->buffers[goods->buffer_count];
    if (memory_take_scratch(stream, end - origin, buffer) != FERRY_OK)
        return launch_blame(launch, first->parameter);
    goods->buffer_count++;

    for (parcel *item = first; item <= last; item++) {
        item->copy = *buffer;
        item->copy.offset = start_of(item) - origin;
        item->copy.bytes = item->host.bytes;
        item->copy.access = item->host.access;
        *item->bound = skip_bytes(item->copy, item->lead);
    }
    return FERRY_OK;
}

/* Copies each byte of the parcels that have this access once: up for a read, down for a write. */
static void move_parcels(ferry_site site, ferry_stream *stream, const shipment *goods, access_mode access)
{
    uintptr_t moved_to = 0;
    for (const parcel *item = goods->parcels; item < goods->parcels + goods->parcel_count; item++) {
        if (!(item->host.access & access))
            continue;
        if (item->is_table) {
            transfer_submit_fill(site, stream, &item->copy, item->host.address, item->host.bytes);
        } else if (item->stands_alone) {
            if (access == ACCESS_READ && item->host.bytes > 0)
                transfer_submit_row(site, stream, &item->copy, &item->host);
        } else if (end_of(item) > moved_to) {
            const size_t moved = larger(moved_to, start_of(item)) - start_of(item);
            const command_range host = skip_bytes(item->host, moved);
            const command_range copy = skip_bytes(item->copy, moved);
            transfer_submit_row(site, stream, access == ACCESS_READ ? &copy : &host,
                                access == ACCESS_READ ? &host : &copy);
            moved_to = end_of(item);
        }
    }
}

static ferry_status prepare(const launch_command *launch, ferry_stream *stream, shipment *goods)
{
    gather_parcels(launch, goods);
    for (size_t next = 0; next < goods->parcel_count;) {
        const ferry_status status = pack(launch, stream, goods, &next);
        if (status != FERRY_OK)
            return status;
    }
    /* Now, so that the call reports a failure, and the stream is not locked while a variant compiles. */
    kernel_variant *variant = NULL;
    return launch_choose_variant(launch, &variant);
}

static ferry_status submit(launch_command *launch, ferry_stream *stream, const shipment *goods)
{
    const ferry_site site = launch->header.site;
    os_mutex *stand_in_lock = &launch->kernel->device->memory->stand_in_lock;
    stream_begin(stream);
    if (goods->holds_stand_ins)
        os_lock(stand_in_lock);
    WITH_ORIGIN (ORIGIN_STEP, "the launch")
        move_parcels(site, stream, goods, ACCESS_READ);
    stream_submit(stream, &launch->header);
    WITH_ORIGIN (ORIGIN_STEP, "the launch")
        move_parcels(site, stream, goods, ACCESS_WRITE);
    if (goods->holds_stand_ins)
        os_unlock(stand_in_lock);
    return stream_end(site, stream);
}

ferry_status launch_ship(launch_command *launch, ferry_stream *stream)
{
    shipment goods; /* not zeroed: it is large */
    goods.parcel_count = goods.buffer_count = 0;
    goods.holds_stand_ins = false;

    const ferry_status status = prepare(launch, stream, &goods) == FERRY_OK
                                    ? submit(launch, stream, &goods)
                                    : stream_refuse(launch->header.site, stream);
    for (size_t i = 0; i < goods.buffer_count; i++)
        memory_return_scratch(&goods.buffers[i]);
    return status;
}

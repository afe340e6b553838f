/* What a kernel did round its arguments: guard zones, ferry_in ranges, and poison for ferry_out.
 *
 * The extra copies go into the stream's queue on either side of the kernel, and an epilogue compares what they saw. */
#include "base/numbers.h"
#include "check/checker.h"
#include "driver/copy.h"
#include "driver/queue.h"
#include "launch/record.h"
#include "memory/kind.h"
#include "memory/lookup.h"
#include "transfer/transfer.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    ZONE_BYTES = 512, /* of each guard, next to the data */
    GUARD_BYTE = 0xA5,
    POISON_BYTE = 0xFF /* a NaN as a float or a double, and -1 as an integer */
};

/* Past this, a launch waits for the stream, so that snapshots do not pile up. */
#define MOST_HELD (256 * MIB)
static atomic_size_t bytes_held;

/* One argument that is looked at before the kernel and after it. */
typedef struct {
    command_range range;
    placement place;
    size_t guarded_bytes; /* from the first guard to the second */
    size_t parameter;
    char declaration[100]; /* in brackets, after a space; or empty */
    allocation_words owner;
    bool watches_guards; /* or else the range itself */
    size_t bytes;
    char *before;
    char *after;
} probe;

typedef struct {
    epilogue epilogue;
    ferry_stream *stream;
    ferry_site site;
    command_words subject;
    bool is_rounded_up;
    bool has_run;
    size_t probe_count;
    probe probes[];
} inspection;

/* NULL for raw OpenCL calls, which have no signature. */
static const launch_body *launch_of(const command *record)
{
    return record->type->kind == COMMAND_LAUNCH ? record->body : NULL;
}

static size_t argument_count(const command *record)
{
    const launch_body *launch = launch_of(record);
    return launch ? launch->kernel->info.parameter_count : record->range_count;
}

/* NULL unless the argument is device memory that may get written. */
static const command_range *range_of(const command *record, size_t parameter)
{
    const launch_body *launch = launch_of(record);
    const binding *bound = launch ? &launch->bindings[parameter] : NULL;
    if (bound && (bound->kind != BINDING_MEMORY || launch->kernel->info.parameters[parameter]->read_only))
        return NULL;
    const command_range *range = &record->ranges[bound ? bound->range : parameter];
    return range_has_buffer(range) && !range_is_pinned(range) ? range : NULL;
}

/* Whether another argument reads, or writes, any of the same bytes. */
static bool is_aliased(const command *record, const command_range *range, access_mode access)
{
    for (size_t i = 0; i < record->range_count; i++) {
        const command_range *other = &record->ranges[i];
        if (other != range && other->storage == range->storage && (other->access & access) &&
            (other->reach == RANGE_UNDECLARED ||
             ranges_overlap(other->offset, other->bytes, range->offset, range->bytes)))
            return true;
    }
    return false;
}

static void describe_overrun(const inspection *whole, const probe *seen, size_t at)
{
    const bool before = at < ZONE_BYTES;
    size_t distance = at - ZONE_BYTES;
    /* In front, the byte that is nearest the data says most. */
    for (size_t i = 0; before && i < ZONE_BYTES; i++)
        distance = seen->before[i] != seen->after[i] ? ZONE_BYTES - i : distance;
    error_set(FERRY_ERR_CHECK, "%s, argument %zu%s: it wrote outside %s, %zu bytes %s. Check the kernel's bounds%s.",
              whole->subject.words, seen->parameter + 1, seen->declaration, seen->owner.words, distance,
              before ? "before the start" : "past the end",
              whole->is_rounded_up ? ": its grid is rounded up to whole blocks" : "");
}

static void judge(const inspection *whole, const probe *seen)
{
    if (memcmp(seen->before, seen->after, seen->bytes) == 0)
        return;
    size_t at = 0;
    while (seen->before[at] == seen->after[at])
        at++;
    failure *earlier = error_capture();
    if (seen->watches_guards)
        describe_overrun(whole, seen, at);
    else
        error_set(FERRY_ERR_CHECK,
                  "%s, argument %zu%s: it wrote byte %zu of a ferry_in range, in %s, and that write may be "
                  "lost. Pass ferry_inout.",
                  whole->subject.words, seen->parameter + 1, seen->declaration, at, seen->owner.words);
    error_locate(whole->site);
    stream_report_finding(whole->stream);
    error_restore(earlier);
}

static void conclude(epilogue *self, bool succeeded)
{
    inspection *whole = CONTAINER_OF(self, inspection, epilogue);
    for (const probe *seen = whole->probes; seen < whole->probes + whole->probe_count; seen++) {
        if (succeeded && whole->has_run)
            judge(whole, seen);
        bytes_held -= 2 * seen->bytes;
        free(seen->before);
    }
    free(whole);
}

static ferry_status copy_zones(cl_command_queue queue, const probe *seen, bool to_device)
{
    const size_t apart = ZONE_BYTES + seen->guarded_bytes;
    const extent shape = {ZONE_BYTES, apart < GIB ? 2 : 1, 1};
    ferry_status status = FERRY_OK;
    for (size_t row = 0; row < 2 && status == FERRY_OK; row += shape.rows) {
        const view zone = {.buffer = seen->place.buffer->parent,
                           .offset = GUARD_BYTES - ZONE_BYTES + row * apart,
                           .pitch = {apart, 2 * apart}};
        const view host = packed_view((to_device ? seen->before : seen->after) + row * ZONE_BYTES, shape);
        status = enqueue_copy(queue, to_device ? zone : host, to_device ? host : zone, shape, NULL);
    }
    return status;
}

static ferry_status take_snapshot(cl_command_queue queue, const probe *seen, char *snapshot)
{
    const extent shape = extent_of_row(seen->bytes);
    const view data = {
        .buffer = seen->place.buffer->handle, .offset = seen->place.offset, .pitch = packed_pitches(shape)};
    return enqueue_copy(queue, packed_view(snapshot, shape), data, shape, NULL);
}

/* The allocation may have been freed by now, but its record rests for a while. */
static void name_owner(const command_range *range, allocation_words *name)
{
    const allocation *owner = range->address ? allocation_find(range->address) : NULL;
    if (owner && owner->storage == range->storage)
        *name = allocation_name(owner);
    else
        snprintf(name->words, sizeof name->words, "the %zu bytes that it was given", range->bytes);
}

static ferry_status add_probe(inspection *whole, const command *record, size_t parameter, bool watches_guards,
                              const command_turn *turn)
{
    probe *added = &whole->probes[whole->probe_count];
    const command_range *range = range_of(record, parameter);
    const size_t bytes = watches_guards ? 2 * (size_t)ZONE_BYTES : range->bytes;
    *added = (probe){.range = *range,
                     .place = turn->places[range - record->ranges],
                     .parameter = parameter,
                     .watches_guards = watches_guards,
                     .bytes = bytes};
    added->guarded_bytes = range_moves(range) ? added->place.window_bytes : range->allocation_bytes;
    added->before = malloc(2 * bytes);
    if (!added->before)
        return error_out_of_host_memory();
    added->after = added->before + bytes;
    whole->probe_count++;
    bytes_held += 2 * bytes;
    const launch_body *launch = launch_of(record);
    if (launch)
        snprintf(added->declaration, sizeof added->declaration, " (%.95s)",
                 launch->kernel->info.parameters[parameter]->declaration);
    name_owner(range, &added->owner);
    if (!watches_guards)
        return take_snapshot(turn->queue, added, added->before);
    memset(added->before, GUARD_BYTE, bytes);
    return copy_zones(turn->queue, added, true);
}

static ferry_status prepare_argument(inspection *whole, const command *record, size_t parameter,
                                     const command_turn *turn)
{
    const command_range *range = range_of(record, parameter);
    if (!range)
        return FERRY_OK;
    const placement place = turn->places[range - record->ranges];
    const ferry_status status =
        place.buffer->kind == BUFFER_GUARDED ? add_probe(whole, record, parameter, true, turn) : FERRY_OK;
    if (status != FERRY_OK || range->bytes == 0)
        return status;
    if (range->access == ACCESS_READ && !is_aliased(record, range, ACCESS_WRITE))
        return add_probe(whole, record, parameter, false, turn);
    if (range->access != ACCESS_WRITE || is_aliased(record, range, ACCESS_READ))
        return FERRY_OK;
    return transfer_enqueue_byte_fill(turn, place, range->bytes, POISON_BYTE);
}

static ferry_status prepare(const command *record, command_turn *turn, inspection **made)
{
    size_t arguments = 0;
    for (size_t i = 0; i < argument_count(record); i++)
        arguments += range_of(record, i) != NULL;
    if (arguments == 0)
        return FERRY_OK;
    inspection *whole = *made = malloc(sizeof *whole + 2 * arguments * sizeof(probe));
    if (!whole)
        return error_out_of_host_memory();
    *whole = (inspection){.epilogue.run = conclude, .stream = turn->stream, .site = record->site};
    whole->subject = name_command(record);
    whole->is_rounded_up = launch_of(record) && command_describe(record, NULL).grid->round_up;
    turn_add_epilogue(turn, &whole->epilogue);

    ferry_status status = FERRY_OK;
    for (size_t i = 0; i < argument_count(record) && status == FERRY_OK; i++)
        status = prepare_argument(whole, record, i, turn);
    return status;
}

/* Brings the pixels of 1D images to their shadows, or those that were written back. */
static ferry_status copy_shadows(const command *record, command_turn *turn, bool back)
{
    const launch_body *launch = launch_of(record);
    for (size_t i = 0; launch && i < argument_count(record); i++) {
        const binding *bound = &launch->bindings[i];
        if (bound->kind != BINDING_IMAGE)
            continue;
        const command_range *range = &record->ranges[bound->range];
        const image_handles *image = (const void *)launch_value(launch, bound);
        if (!image->shadow || (back && !range_writes(range)))
            continue;
        event_release(&turn->done);
        const extent shape = extent_of_row(range->bytes);
        const view pixels = transfer_view(turn->places[bound->range], packed_pitches(shape));
        const view shadow = {.buffer = image->shadow, .pitch = packed_pitches(shape)};
        if (enqueue_copy(turn->queue, back ? pixels : shadow, back ? shadow : pixels, shape, NULL) != FERRY_OK)
            return ferry_last_status();
    }
    return FERRY_OK;
}

ferry_status kernels_run_inspected(const command *record, command_turn *turn)
{
    /* Raw calls run on the worker alone, and must not be inspected twice. */
    if ((bytes_held > MOST_HELD || !launch_of(record)) && !turn->on_worker)
        return FERRY_PENDING;
    inspection *whole = NULL;
    ferry_status status = bytes_held > MOST_HELD && turn->on_worker ? turn_drain(turn) : FERRY_OK;
    if (status == FERRY_OK)
        status = prepare(record, turn, &whole);
    if (status == FERRY_OK)
        status = copy_shadows(record, turn, false);
    if (status == FERRY_OK)
        status = record->type->run(record, turn);
    if (status == FERRY_OK)
        status = copy_shadows(record, turn, true);
    if (status != FERRY_OK || !whole)
        return status;

    /* The kernel's own event is no longer the command's last. */
    event_release(&turn->done);
    for (const probe *seen = whole->probes; seen < whole->probes + whole->probe_count && status == FERRY_OK; seen++)
        status =
            seen->watches_guards ? copy_zones(turn->queue, seen, false) : take_snapshot(turn->queue, seen, seen->after);
    whole->has_run = status == FERRY_OK;
    return status;
}

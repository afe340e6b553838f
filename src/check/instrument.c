/* Queues extra copies before and after the kernel, and compares them when it has finished. They show writes to the red
 * zones round a buffer, to a ferry_in range, and past the end of local memory. */
#include "check/instrument.h"

#include "base/numbers.h"
#include "check/arguments.h"
#include "check/invalid_access.h"
#include "check/outputs.h"
#include "check/redzones.h"
#include "driver/copy.h"
#include "driver/queue.h"
#include "memory/lookup.h"
#include "signature/rewrite.h"
#include "transfer/transfer.h"

#include <stdlib.h>
#include <string.h>

/* Past this, a launch waits for the stream, so that snapshots do not pile up. */
#define MAX_SNAPSHOT_BYTES (256 * MIB)
static atomic_size_t snapshot_bytes;

typedef enum {
    PROBE_GUARDS,
    PROBE_INPUT,
    PROBE_LOCAL /* the word in which the kernel itself reports on a `local` parameter */
} probe_kind;

/* One piece of memory that is compared before and after the kernel. */
typedef struct {
    probe_kind kind;
    placement place;
    size_t data_bytes; /* between the guards, or of local memory */
    argument_words subject;
    command_range range;
    allocation_words owner; /* empty until a finding, if the worker made the probe */
    size_t bytes;
    char *before;
    char *after;
} probe;

typedef struct {
    completion_handler handler;
    ferry_stream *stream;
    ferry_site site;
    bool is_rounded_up;
    bool has_run;
    size_t probe_count;
    probe probes[];
} inspection;

static allocation_words name_owner(const probe *seen)
{
    return seen->owner.text[0] ? seen->owner : range_name_from_any_thread(&seen->range);
}

static void set_probe_error(const inspection *checks, const probe *seen)
{
    size_t at = 0;
    uint32_t local_byte = 0;
    switch (seen->kind) {
    case PROBE_GUARDS:
        error_set(FERRY_ERR_CHECK, "%s: it wrote outside %s, %s. Check the kernel's bounds%s.", seen->subject.text,
                  name_owner(seen).text, redzones_find_overrun(seen->after).text,
                  checks->is_rounded_up ? ": its grid is rounded up to whole blocks" : "");
        break;
    case PROBE_INPUT:
        while (seen->before[at] == seen->after[at])
            at++;
        error_set(FERRY_ERR_CHECK,
                  "%s: it wrote byte %zu of a ferry_in range, in %s, and that write may be lost. Pass ferry_inout.",
                  seen->subject.text, at, name_owner(seen).text);
        break;
    case PROBE_LOCAL:
        memcpy(&local_byte, seen->after, sizeof local_byte);
        error_set(
            FERRY_ERR_CHECK,
            "%s: it wrote outside its %zu bytes of local memory, %u bytes past the end. ferry_local takes the bytes "
            "for a whole block, not a count of elements.",
            seen->subject.text, seen->data_bytes, (unsigned)local_byte);
        break;
    }
}

static void compare_probe(const inspection *checks, const probe *seen)
{
    if (memcmp(seen->before, seen->after, seen->bytes) == 0)
        return;
    failure *earlier = error_capture();
    set_probe_error(checks, seen);
    error_locate(checks->site);
    stream_report_finding(checks->stream);
    error_restore(earlier);
}

static void finish_inspection(completion_handler *self, bool succeeded)
{
    inspection *checks = CONTAINER_OF(self, inspection, handler);
    for (const probe *seen = checks->probes; seen < checks->probes + checks->probe_count; seen++) {
        if (succeeded && checks->has_run)
            compare_probe(checks, seen);
        snapshot_bytes -= 2 * seen->bytes;
        free(seen->before);
    }
    free(checks);
}

static ferry_status copy_probe(cl_command_queue queue, const probe *seen, char *host, bool to_device)
{
    if (seen->kind == PROBE_GUARDS)
        return redzones_copy(queue, seen->place.buffer, seen->data_bytes, host, to_device);
    const extent shape = extent_of_row(seen->bytes);
    const view data = transfer_view(seen->place, packed_pitches(shape));
    const view copy = packed_view(host, shape);
    return enqueue_copy(queue, to_device ? data : copy, to_device ? copy : data, shape, NULL);
}

static ferry_status add_probe(inspection *checks, const probe *wanted, cl_command_queue queue)
{
    char *before = malloc(2 * wanted->bytes);
    if (!before)
        return error_out_of_host_memory();
    probe *added = &checks->probes[checks->probe_count++];
    *added = *wanted;
    added->before = before;
    added->after = before + added->bytes;
    snapshot_bytes += 2 * added->bytes;
    if (added->kind != PROBE_INPUT)
        memset(before, added->kind == PROBE_GUARDS ? REDZONE_PATTERN : UINT8_MAX, added->bytes);
    return copy_probe(queue, added, before, added->kind != PROBE_INPUT);
}

static ferry_status probe_memory(inspection *checks, const command *record, size_t parameter, const command_turn *turn)
{
    const command_range *range = writable_range_of(record, parameter);
    probe wanted = {.kind = PROBE_GUARDS,
                    .place = turn->places[range - record->ranges],
                    .subject = name_argument(record, parameter),
                    .range = *range,
                    .bytes = BOTH_REDZONES_BYTES};
    wanted.data_bytes = range_moves(range) ? wanted.place.window_bytes : range->allocation_bytes;
    /* During the user's call the allocation is alive. By the worker's turn, another thread may be freeing it. */
    const allocation *owner = !turn->on_worker && range->address ? allocation_find(range->address) : NULL;
    if (owner && owner->storage == range->storage)
        wanted.owner = allocation_name(owner);
    if (wanted.place.buffer->kind == BUFFER_GUARDED && add_probe(checks, &wanted, turn->queue) != FERRY_OK)
        return ferry_last_status();
    wanted.kind = PROBE_INPUT;
    wanted.bytes = range->bytes;
    return is_only_used_as(record, range, ACCESS_READ) ? add_probe(checks, &wanted, turn->queue) : FERRY_OK;
}

static ferry_status probe_local(inspection *checks, const command *record, size_t parameter, const command_turn *turn)
{
    const binding *bindings = ((const launch_body *)record->body)->bindings;
    probe wanted = {.kind = PROBE_LOCAL,
                    .place = turn->places[bindings[argument_count(record) - 1].range],
                    .data_bytes = bindings[parameter].bytes - LOCAL_GUARD_BYTES,
                    .subject = name_argument(record, parameter),
                    .bytes = sizeof(uint32_t)};
    wanted.place.offset += parameter * sizeof(uint32_t);
    return add_probe(checks, &wanted, turn->queue);
}

static ferry_status prepare(const command *record, command_turn *turn, inspection **made)
{
    const launch_body *launch = launch_of(record);
    const bool guards_local = launch && local_guards_are_in(launch->kernel->signature);
    const size_t count = argument_count(record) - guards_local;
    size_t room = 0;
    for (size_t i = 0; i < count; i++)
        room += writable_range_of(record, i) ? 2 : guards_local;
    if (room == 0)
        return FERRY_OK;
    inspection *checks = *made = malloc(sizeof *checks + room * sizeof(probe));
    if (!checks)
        return error_out_of_host_memory();
    *checks = (inspection){.handler.run = finish_inspection,
                           .stream = turn->stream,
                           .site = record->site,
                           .is_rounded_up = launch && launch->grid.round_up};
    turn_on_completion(turn, &checks->handler);

    ferry_status status = FERRY_OK;
    for (size_t i = 0; i < count && status == FERRY_OK; i++) {
        if (writable_range_of(record, i))
            status = probe_memory(checks, record, i, turn);
        else if (guards_local && launch->bindings[i].kind == BINDING_LOCAL)
            status = probe_local(checks, record, i, turn);
    }
    return status;
}

/* Copies the pixels of 1D images to their shadow buffers or, with `back`, copies written ones back. */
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

static ferry_status run_between_probes(const command *record, command_turn *turn, inspection *checks)
{
    ferry_status status = copy_shadows(record, turn, false);
    if (status == FERRY_OK)
        status = invalid_access_track_kernel(record, turn);
    if (status == FERRY_OK)
        status = copy_shadows(record, turn, true);
    if (status != FERRY_OK || !checks)
        return status;

    /* The kernel's own event is no longer the command's last. */
    event_release(&turn->done);
    for (const probe *seen = checks->probes; seen < checks->probes + checks->probe_count && status == FERRY_OK; seen++)
        status = copy_probe(turn->queue, seen, seen->after, false);
    checks->has_run = status == FERRY_OK;
    return status;
}

ferry_status run_instrumented(const command *record, command_turn *turn)
{
    /* Raw OpenCL calls run only on the worker, and must not be instrumented twice. */
    if (!turn->on_worker && (snapshot_bytes > MAX_SNAPSHOT_BYTES || !launch_of(record) || outputs_need_a_wait(record)))
        return FERRY_PENDING;
    inspection *checks = NULL;
    if ((snapshot_bytes > MAX_SNAPSHOT_BYTES && turn->on_worker && turn_drain(turn) != FERRY_OK) ||
        prepare(record, turn, &checks) != FERRY_OK)
        return ferry_last_status();
    output_set outputs;
    const ferry_status status = outputs_poison(&outputs, record, turn);
    return outputs_finish(&outputs, record, turn,
                          status == FERRY_OK ? run_between_probes(record, turn, checks) : status);
}

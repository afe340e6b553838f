/* The listener that runs the checks, and the list of leaked allocations at close. */
#include "base/text.h"
#include "check/check.h"
#include "check/footprint.h"
#include "check/instrument.h"
#include "check/invalid_access.h"
#include "check/local.h"
#include "check/races.h"
#include "check/reachable.h"
#include "check/written.h"
#include "memory/kind.h"
#include "memory/lookup.h"
#include "os/process.h"

#include <stdlib.h>

typedef struct {
    listener listener;
    const ferry_device *device;
    reachable_set reachable;
} checker;

static ferry_status vet(listener *self, const command *record, stream_point point)
{
    (void)self;
    const ferry_status status = races_check(record, point);
    return status == FERRY_OK ? written_check(record) : status;
}

static void submitted(listener *self, const command *record, stream_point point)
{
    checker *own = (checker *)self;
    races_record(record, point);
    written_record(record, own->device);
    if (may_reach_anything(record, own->device))
        reachable_prepare(&own->reachable, point);
}

static ferry_status run(listener *self, const command *record, command_turn *turn)
{
    (void)self;
    if (runs_kernels(record))
        return run_instrumented(record, turn);
    /* A host function may tell the program that the stream has come this far, in ways that Ferry cannot see. */
    if (record->type->kind == COMMAND_HOST_FUNCTION && turn->on_worker)
        races_host_waited((stream_point){turn->stream, turn->number - 1});
    return record->type->run(record, turn);
}

static void synchronised(listener *self, stream_point point)
{
    races_host_waited(point);
    reachable_compare(&((checker *)self)->reachable, point.stream);
}

static void shared(listener *self, const void *start, size_t bytes, bool writes)
{
    (void)self;
    races_host_accessed(start, bytes, writes);
}

static void acted(listener *self, const activity *done)
{
    checker *own = (checker *)self;
    if (done->kind == ACTIVITY_FREE)
        races_forget(done->address, done->bytes);
    if (done->kind < ACTIVITY_ALLOCATION || done->memory != FERRY_MEM_DEVICE)
        return;
    allocation *record = allocation_find(done->address);
    if (done->kind == ACTIVITY_ALLOCATION) {
        invalid_access_install_handler();
        written_begin(record);
    } else if (done->kind == ACTIVITY_FREE) {
        written_forget(record);
    }
    if (done->kind == ACTIVITY_FREE || done->kind == ACTIVITY_UNPOOLED)
        reachable_forget(&own->reachable, done->address);
    else if (own->device->info.has_real_addresses && record->behaviour == &pooled_kind &&
             record->kind == FERRY_MEM_DEVICE)
        reachable_watch(&own->reachable, record);
}

static const listener_type checker_type = {
    .substitute = local_launch_guarded,
    .vet = vet,
    .submitted = submitted,
    .run = run,
    .synchronised = synchronised,
    .shared = shared,
    .acted = acted,
};

ferry_status check_open(ferry_device *device)
{
    if (!device->info.is_checked)
        return FERRY_OK;
    checker *made = malloc(sizeof *made);
    if (!made)
        return error_out_of_host_memory();
    *made = (checker){.listener.type = &checker_type, .device = device};
    os_mutex_init(&made->reachable.lock);
    listeners_add(device, &made->listener);
    return FERRY_OK;
}

void check_list_leaks(ferry_device *device)
{
    const size_t most_listed = 20;
    size_t count = 0;
    text lines = {0};
    for (const list_link *link = device->memory->live.first; link && device->info.is_checked; link = link->next) {
        if (count++ < most_listed)
            text_format(&lines, "ferry: check: still alive at close: %s\n",
                        allocation_name(CONTAINER_OF(link, const allocation, link)).text);
    }
    if (count > most_listed)
        text_format(&lines, "ferry: check: and %zu more\n", count - most_listed);
    os_write_error(text_view(&lines));
    text_free(&lines);
}

void check_close(ferry_device *device)
{
    checker *own = (checker *)listeners_remove(device, &checker_type);
    if (own)
        reachable_close(&own->reachable);
    free(own);
}

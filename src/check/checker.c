/* The listener that runs the checks, and the two that print: a touch of a device pointer, and what is left at close. */
#include "check/checker.h"

#include "base/numbers.h"
#include "base/text.h"
#include "check/check.h"
#include "memory/device_addresses.h"
#include "memory/lookup.h"
#include "os/faults.h"
#include "os/process.h"
#include "transfer/transfer.h"

#include <stdio.h>
#include <stdlib.h>

static bool runs_kernels(const command *record)
{
    return record->type->kind == COMMAND_LAUNCH || record->type->kind == COMMAND_RAW;
}

footprint footprint_of(const command *record, size_t range)
{
    const command_range *used = &record->ranges[range];
    footprint print = {
        .start = used->address, .shape = extent_of_row(used->bytes), .writes = used->access & ACCESS_WRITE};
    /* A pointer with no range is sure of its first element alone, so two streams on two halves are not accused. */
    if (used->reach == RANGE_UNDECLARED)
        print.shape = extent_of_row(runs_kernels(record) && used->bytes > 0);
    if (!used->address || record->type->kind == COMMAND_PREFETCH)
        print.shape = extent_of_row(0);
    print.pitch = packed_pitches(print.shape);
    if (used->reach == RANGE_WITH_GAPS && used->address)
        transfer_layout(record, range, &print.shape, &print.pitch);
    return print;
}

command_words name_command(const command *record)
{
    const command_details details = command_describe(record, NULL);
    command_words name;
    if (record->origin.call)
        snprintf(name.words, sizeof name.words, "%s", record->origin.call);
    else if (runs_kernels(record))
        snprintf(name.words, sizeof name.words, "%s '%.100s'", details.kind == COMMAND_RAW ? "OpenCL call" : "kernel",
                 details.label);
    else
        snprintf(name.words, sizeof name.words, "the %.100s", details.label);
    return name;
}

static ferry_status vet(listener *self, const command *record, stream_point point)
{
    (void)self;
    const ferry_status status = order_vet(record, point);
    return status == FERRY_OK ? written_vet(record) : status;
}

static void submitted(listener *self, const command *record, stream_point point)
{
    (void)self;
    order_note(record, point);
    written_note(record);
}

static ferry_status run(listener *self, const command *record, command_turn *turn)
{
    (void)self;
    if (runs_kernels(record))
        return kernels_run_inspected(record, turn);
    /* A host function may tell the program that the stream has come this far, in ways that Ferry cannot see. */
    if (record->type->kind == COMMAND_HOST_FUNCTION && turn->on_worker)
        order_synchronise((stream_point){turn->stream, turn->number - 1});
    return record->type->run(record, turn);
}

static void synchronised(listener *self, stream_point point)
{
    (void)self;
    order_synchronise(point);
}

static void shared(listener *self, const void *start, size_t bytes, bool writes)
{
    (void)self;
    order_synchronise_with(start, bytes, writes);
}

static bool is_a_device_pointer(const void *address)
{
    const allocation *record = device_address_find(address);
    return record && record->phase != ALLOCATION_UNUSED &&
           !(record->phase == ALLOCATION_LIVE && record->kind == FERRY_MEM_MANAGED &&
             (size_t)((const char *)address - record->base) < record->bytes);
}

static bool explain_touch(const void *address, fault_kind kind)
{
    const allocation *record = device_address_find(address);
    const size_t offset = (size_t)((const char *)address - record->base);
    static const char *const verbs[] = {[FAULT_READ] = "read", [FAULT_WRITE] = "wrote", [FAULT_UNKNOWN] = "touched"};
    text line = {0};
    text_format(&line, "ferry: check: the host %s %p, which is %zu bytes into %s", verbs[kind], address, offset,
                allocation_name(record).words);
    if (record->phase == ALLOCATION_FREED && record->freed_at.file)
        text_format(&line, ", freed at %s:%d", record->freed_at.file, record->freed_at.line);
    text_add(&line, record->kind == FERRY_MEM_DEVICE ? ". Only kernels and ferry_copy reach device memory.\n" : ".\n");
    os_write_error(text_view(&line));
    text_free(&line);
    return false;
}

static void acted(listener *self, const activity *done)
{
    (void)self;
    static const fault_client client = {.recognises = is_a_device_pointer, .serve = explain_touch};
    if (done->kind == ACTIVITY_ALLOCATION && done->memory == FERRY_MEM_DEVICE)
        os_faults_watch(&client);
    if (done->kind == ACTIVITY_FREE) {
        order_forget(done->address, done->bytes);
        if (done->memory == FERRY_MEM_DEVICE)
            written_forget(allocation_find(done->address));
    }
}

static const listener_type checker = {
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
    listener *made = malloc(sizeof *made);
    if (!made)
        return error_out_of_host_memory();
    made->type = &checker;
    listeners_add(device, made);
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
                        allocation_name(CONTAINER_OF(link, const allocation, link)).words);
    }
    if (count > most_listed)
        text_format(&lines, "ferry: check: and %zu more\n", count - most_listed);
    os_write_error(text_view(&lines));
    text_free(&lines);
}

void check_close(ferry_device *device)
{
    free(listeners_remove(device, &checker));
}

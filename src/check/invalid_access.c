#include "check/invalid_access.h"

#include "base/text.h"
#include "check/footprint.h"
#include "driver/queue.h"
#include "memory/device_addresses.h"
#include "memory/lookup.h"
#include "os/faults.h"
#include "os/process.h"

#include <stdlib.h>

/* A launch that is not known to have finished. */
typedef struct {
    completion_handler handler;
    list_link link;
    const ferry_device *device;
    const ferry_stream *stream;
    cl_event done; /* NULL until the driver has returned it */
    command_words name;
    ferry_site site;
} running_kernel;

static os_mutex lock = OS_MUTEX_INIT;
static list running_kernels; /* oldest first */

static void forget_kernel(completion_handler *self, bool succeeded)
{
    (void)succeeded;
    running_kernel *finished = CONTAINER_OF(self, running_kernel, handler);
    os_lock(&lock);
    list_remove(&running_kernels, &finished->link);
    os_unlock(&lock);
    event_release(&finished->done);
    free(finished);
}

ferry_status invalid_access_track_kernel(const command *record, command_turn *turn)
{
    const ferry_device_info *info = &turn->device->info;
    running_kernel *added = info->kind == FERRY_CPU && !info->has_real_addresses ? malloc(sizeof *added) : NULL;
    if (!added)
        return record->type->run(record, turn);
    *added = (running_kernel){.handler.run = forget_kernel,
                              .device = turn->device,
                              .stream = turn->stream,
                              .name = name_command(record),
                              .site = record->site};
    os_lock(&lock);
    list_append(&running_kernels, &added->link);
    os_unlock(&lock);

    const bool was_timed = turn->is_timed;
    /* A timed launch gets an event. Raw calls have none, and timing them would move them to another queue. */
    turn->is_timed |= record->type->kind == COMMAND_LAUNCH;
    const ferry_status status = record->type->run(record, turn);
    turn->is_timed = was_timed;
    cl_event done = event_retain(turn->done);
    os_lock(&lock);
    added->done = done;
    os_unlock(&lock);
    if (status == FERRY_OK)
        turn_on_completion(turn, &added->handler);
    else
        forget_kernel(&added->handler, false);
    return status;
}

static bool has_finished(const running_kernel *one)
{
    return one->done && event_await(&one->device->driver, one->done, OS_AT_ONCE) == CL_COMPLETE;
}

/* Names the first unfinished kernel of each stream. */
static void name_running_kernels(text *names)
{
    const ferry_stream *named[4];
    size_t count = 0;
    os_lock(&lock);
    for (const list_link *link = running_kernels.first; link && count < sizeof named / sizeof(void *);
         link = link->next) {
        const running_kernel *one = CONTAINER_OF(link, const running_kernel, link);
        size_t place = 0;
        while (place < count && named[place] != one->stream)
            place++;
        if (place < count || has_finished(one))
            continue;
        named[count++] = one->stream;
        text_format(names, "%s%s", place > 0 ? " or " : "", one->name.text);
        if (one->site.file)
            text_format(names, " at %s:%d", one->site.file, one->site.line);
    }
    os_unlock(&lock);
}

/* Faults in managed memory are normal. Even after a free, it keeps its storage until no queued host function can access
 * it. */
static bool is_a_device_pointer(const void *address)
{
    const allocation *record = device_address_find(address);
    return record && record->phase != ALLOCATION_UNUSED &&
           !(record->kind == FERRY_MEM_MANAGED && record->storage &&
             (size_t)((const char *)address - record->base) < record->bytes);
}

static bool explain_fault(const void *address, fault_kind kind)
{
    static const char *const verbs[] = {[FAULT_READ] = "read", [FAULT_WRITE] = "wrote", [FAULT_UNKNOWN] = "accessed"};
    const allocation *record = device_address_find(address);
    if (!record)
        return false;
    text kernels = {0};
    if (os_fault_is_by_driver())
        name_running_kernels(&kernels);
    text line = {0};
    text_format(&line, "ferry: check: %s %s %p, which is %td bytes into %s",
                kernels.length > 0 ? text_view(&kernels) : "the host", verbs[kind], address,
                (const char *)address - record->base, allocation_name(record).text);
    if (record->phase == ALLOCATION_FREED && record->freed_at.file)
        text_format(&line, ", freed at %s:%d", record->freed_at.file, record->freed_at.line);
    if (kernels.length > 0)
        text_add(&line, ". It followed a pointer that was stored in memory, which means nothing to a kernel. Pass the "
                        "pointer as an argument, or open the device with .real_addresses = true");
    else if (record->kind == FERRY_MEM_DEVICE)
        text_add(&line, ". Only kernels and ferry_copy reach device memory");
    text_add(&line, ".\n");
    os_write_error(text_view(&line));
    text_free(&line);
    text_free(&kernels);
    return false;
}

void invalid_access_install_handler(void)
{
    static const fault_client client = {.recognises = is_a_device_pointer, .serve = explain_fault};
    os_faults_watch(&client);
}

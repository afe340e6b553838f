/* Device memory in a buffer that the application made. */
#include "base/numbers.h"
#include "driver/foreign.h"
#include "memory/device_addresses.h"
#include "memory/kind.h"
#include "memory/lookup.h"
#include "memory/pool_buffer.h"

/* A buffer outlasts its allocation while commands use it, since those in a backlog hold no reference. */
static void retire(struct device_memory *memory, pool_buffer *freed)
{
    os_spin_lock(&memory->live_lock);
    list_append(&memory->retired, &freed->by_age);
    os_spin_unlock(&memory->live_lock);
}

/* The buffer for this buffer or, for NULL, an idle one. */
static pool_buffer *take_retired(struct device_memory *memory, cl_mem buffer)
{
    pool_buffer *found = NULL;
    os_spin_lock(&memory->live_lock);
    for (list_link *link = memory->retired.first; link && !found; link = link->next) {
        pool_buffer *each = CONTAINER_OF(link, pool_buffer, by_age);
        stream_point pending;
        if (buffer ? each->storage.buffer.handle == buffer
                   : !resource_find_pending(&each->storage.resource, NULL, &pending))
            found = each;
    }
    if (found)
        list_remove(&memory->retired, &found->by_age);
    os_spin_unlock(&memory->live_lock);
    return found;
}

void adopted_trim(ferry_device *device)
{
    for (pool_buffer *idle; (idle = take_retired(device->memory, NULL)) != NULL;)
        pool_buffer_destroy(idle);
}

void adopted_close(ferry_device *device)
{
    for (list_link *link; (link = list_take_first(&device->memory->retired)) != NULL;)
        pool_buffer_destroy(CONTAINER_OF(link, pool_buffer, by_age));
}

static pool_buffer *create(ferry_device *device, const driver_buffer *given)
{
    pool_buffer *made = calloc_or_error(sizeof *made);
    if (!made)
        return NULL;
    if (foreign_buffer_retain(given) != FERRY_OK) {
        free(made);
        return NULL;
    }
    made->storage.device = device;
    made->storage.buffer = *given;
    made->storage.resource.one_writer_at_a_time = !device->quirks->queues_share_buffers;
    return made;
}

/* A buffer that comes back while still in use keeps its record of that use. */
static allocation *allocate(ferry_device *device, const allocation_request *request)
{
    pool_buffer *taken = take_retired(device->memory, request->adopted->handle);
    if (!taken)
        taken = create(device, request->adopted);
    allocation *record = taken ? device_address_take(request->options.bytes, 0) : NULL;
    if (record)
        record->storage = &taken->storage;
    else if (taken)
        retire(device->memory, taken);
    return record;
}

static void release(allocation *freed)
{
    ferry_device *device = freed->device;
    retire(device->memory, CONTAINER_OF(freed->storage, pool_buffer, storage));
    device_address_return(freed);
    adopted_trim(device);
}

static const memory_kind adopted_kind = {.allocate = allocate, .release = release};

static bool shares_bytes(const allocation *live, const driver_buffer *given)
{
    const driver_buffer *own = live->storage ? &live->storage->buffer : NULL;
    if (own && own->handle == given->handle)
        return true;
    return own && (own->parent ? own->parent : own->handle) == (given->parent ? given->parent : given->handle) &&
           ranges_overlap(own->origin, own->bytes, given->origin, given->bytes);
}

/* Ferry tells by their addresses whether two commands access the same bytes, so no byte may have two. */
static ferry_status check_unknown(struct device_memory *memory, const driver_buffer *given)
{
    allocation_words name = {""};
    os_spin_lock(&memory->live_lock);
    for (const list_link *link = memory->live.first; link && !*name.text; link = link->next) {
        if (shares_bytes(CONTAINER_OF(link, const allocation, link), given))
            name = allocation_name(CONTAINER_OF(link, const allocation, link));
    }
    os_spin_unlock(&memory->live_lock);
    if (!*name.text)
        return FERRY_OK;
    return error_set(FERRY_ERR_INVALID, "the buffer shares its bytes with %s. Use that pointer.", name.text);
}

allocation *adopted_add(ferry_site site, ferry_device *device, const driver_buffer *given)
{
    const allocation_request request = {
        .options = {.kind = FERRY_MEM_DEVICE, .bytes = given->bytes}, .adopted = given, .site = site};
    static os_mutex one_at_a_time = OS_MUTEX_INIT;
    os_lock(&one_at_a_time);
    allocation *record =
        check_unknown(device->memory, given) == FERRY_OK ? memory_allocate(device, &adopted_kind, &request) : NULL;
    os_unlock(&one_at_a_time);
    adopted_trim(device);
    return record;
}

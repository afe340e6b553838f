#include "memory/adopted_kind.h"

#include "base/numbers.h"
#include "driver/codes.h"
#include "memory/device_addresses.h"
#include "memory/kind.h"
#include "memory/lookup.h"

#include <stdlib.h>

/* It outlasts its allocation while commands use it, since those in a backlog hold no reference. */
typedef struct {
    resource resource;
    foreign_buffer source;
    list_link link; /* among the device's retired */
} adopted_block;

static const memory_kind adopted_kind;

static adopted_block *block_of(const allocation *record)
{
    return CONTAINER_OF(record->resource, adopted_block, resource);
}

static void destroy(adopted_block *unused)
{
    resource_forget(&unused->resource);
    cl.ReleaseMemObject(unused->source.buffer);
    cl.ReleaseMemObject(unused->source.root);
    free(unused);
}

static void retire(struct device_memory *memory, adopted_block *freed)
{
    os_spin_lock(&memory->live_lock);
    list_append(&memory->retired, &freed->link);
    os_spin_unlock(&memory->live_lock);
}

/* The block for this buffer or, for NULL, an idle one. */
static adopted_block *take_retired(struct device_memory *memory, cl_mem buffer)
{
    adopted_block *found = NULL;
    os_spin_lock(&memory->live_lock);
    for (list_link *link = memory->retired.first; link && !found; link = link->next) {
        adopted_block *each = CONTAINER_OF(link, adopted_block, link);
        stream_point pending;
        if (buffer ? each->source.buffer == buffer : !resource_find_pending(&each->resource, NULL, &pending))
            found = each;
    }
    if (found)
        list_remove(&memory->retired, &found->link);
    os_spin_unlock(&memory->live_lock);
    return found;
}

void adopted_trim(ferry_device *device)
{
    for (adopted_block *idle; (idle = take_retired(device->memory, NULL)) != NULL;)
        destroy(idle);
}

void adopted_close(ferry_device *device)
{
    for (list_link *link; (link = list_take_first(&device->memory->retired)) != NULL;) {
        adopted_block *last = CONTAINER_OF(link, adopted_block, link);
        resource_wait(&last->resource);
        destroy(last);
    }
}

/* A sub-buffer keeps its root's memory alive, but need not keep the handle valid. */
static ferry_status retain(const foreign_buffer *given)
{
    cl_int code = cl.RetainMemObject(given->root);
    if (code == CL_SUCCESS && (code = cl.RetainMemObject(given->buffer)) != CL_SUCCESS)
        cl.ReleaseMemObject(given->root);
    return driver_check(code, "keep the buffer");
}

static adopted_block *create(const ferry_device *device, const foreign_buffer *given)
{
    adopted_block *made = calloc(1, sizeof *made);
    if (!made) {
        error_out_of_host_memory();
        return NULL;
    }
    if (retain(given) != FERRY_OK) {
        free(made);
        return NULL;
    }
    made->source = *given;
    made->resource.one_writer_at_a_time = !device->quirks->queues_share_buffers;
    return made;
}

/* A buffer that comes back while still in use keeps its record of that use. */
static allocation *allocate(ferry_device *device, const allocation_request *request)
{
    adopted_block *taken = take_retired(device->memory, request->adopted->buffer);
    if (!taken)
        taken = create(device, request->adopted);
    allocation *record = taken ? device_address_take(request->options.bytes) : NULL;
    if (record)
        record->resource = &taken->resource;
    else if (taken)
        retire(device->memory, taken);
    return record;
}

static void release(allocation *freed)
{
    ferry_device *device = freed->device;
    retire(device->memory, block_of(freed));
    device_address_return(freed);
    adopted_trim(device);
}

static void locate(const allocation *owner, size_t offset, command_range *range)
{
    const foreign_buffer *source = &block_of(owner)->source;
    range->buffer = source->buffer;
    range->offset = offset;
    range->kernels_cannot_read = source->kernels_cannot_read;
    range->kernels_cannot_write = source->kernels_cannot_write;
    if (source->root == source->buffer)
        return;
    range->parent = source->root;
    range->origin = source->origin;
    /* Not everywhere, since other queues may be using the root's other parts. */
    range->copies_take_parent = owner->device->quirks->crashes_on_boxes_in_sub_buffers;
}

static const memory_kind adopted_kind = {.allocate = allocate, .release = release, .locate = locate};

static bool shares_bytes(const allocation *live, const foreign_buffer *given)
{
    if (live->behaviour == &device_kind) {
        const block *own = CONTAINER_OF(live->resource, const block, resource);
        return own->buffer == given->buffer || own->buffer == given->root;
    }
    const foreign_buffer *other = live->behaviour == &adopted_kind ? &block_of(live)->source : NULL;
    return other && other->root == given->root &&
           ranges_overlap(other->origin, other->bytes, given->origin, given->bytes);
}

/* Ferry tells by their addresses whether two commands touch the same bytes, so no byte may have two. */
static ferry_status check_unknown(struct device_memory *memory, const foreign_buffer *given)
{
    allocation_words name = {""};
    os_spin_lock(&memory->live_lock);
    for (const list_link *link = memory->live.first; link && !*name.words; link = link->next) {
        if (shares_bytes(CONTAINER_OF(link, const allocation, link), given))
            name = allocation_name(CONTAINER_OF(link, const allocation, link));
    }
    os_spin_unlock(&memory->live_lock);
    if (!*name.words)
        return FERRY_OK;
    return error_set(FERRY_ERR_INVALID, "the buffer shares its bytes with %s. Use that pointer.", name.words);
}

allocation *adopted_add(ferry_site site, ferry_device *device, const foreign_buffer *given)
{
    const allocation_request request = {.options = {.kind = FERRY_MEM_DEVICE, .bytes = given->bytes}, .adopted = given};
    static os_mutex one_at_a_time = OS_MUTEX_INIT;
    os_lock(&one_at_a_time);
    allocation *record = check_unknown(device->memory, given) == FERRY_OK
                             ? memory_allocate(site, device, &adopted_kind, &request)
                             : NULL;
    os_unlock(&one_at_a_time);
    adopted_trim(device);
    return record;
}

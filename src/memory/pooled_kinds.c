/* FERRY_MEM_DEVICE, _PINNED and _MAPPED: a buffer from a pool. The host's kinds have the buffer's own address. So has
 * device memory on a device with real addresses; otherwise it has one that only stands for the buffer. */
#include "memory/device_addresses.h"
#include "memory/kind.h"
#include "memory/lookup.h"
#include "memory/pool_buffer.h"
#include "stream/streams.h"

static bool has_own_address(const pool *owner)
{
    return owner != &owner->device->memory->pools[DEVICE_POOL] || owner->device->info.has_real_addresses;
}

static allocation *allocate_from(ferry_device *device, pool_name name, const allocation_request *request)
{
    pool *owner = &device->memory->pools[name];
    const size_t bytes = request->options.bytes;
    /* A spare byte keeps the address one past the end from being someone else's. */
    const bool has_spare_byte = has_own_address(owner) && bytes < device->info.largest_allocation;
    pool_buffer *taken = pool_take(owner, bytes + has_spare_byte, NULL, request->stream);
    if (!taken)
        return NULL;
    allocation *record = has_own_address(owner) ? pool_buffer_own_record(taken) : device_address_take(bytes);
    if (record)
        record->storage = &taken->storage;
    else
        pool_return(taken);
    return record;
}

static allocation *allocate_device(ferry_device *device, const allocation_request *request)
{
    return allocate_from(device, DEVICE_POOL, request);
}

/* Without zero-copy, mapped memory is pinned memory that each launch copies. Launches on two streams then run one after
 * the other, as each would miss what the other wrote. */
static allocation *allocate_pinned(ferry_device *device, const allocation_request *request)
{
    allocation *record = allocate_from(device, PINNED_POOL, request);
    if (record)
        record->storage->resource.one_writer_at_a_time = record->storage->is_copied_per_launch =
            request->options.kind != FERRY_MEM_PINNED;
    return record;
}

static allocation *allocate_mapped(ferry_device *device, const allocation_request *request)
{
    if (device->info.has_zero_copy)
        return allocate_from(device, request->options.host_only_writes ? WRITE_ONLY_POOL : MAPPED_POOL, request);
    if (!device->info.has_real_addresses)
        return allocate_pinned(device, request);
    error_set(FERRY_ERR_UNSUPPORTED,
              "kernels on %s cannot reach host memory, so %s memory has no real address. Use FERRY_MEM_DEVICE.",
              device->info.name, memory_kind_name(request->options.kind));
    return NULL;
}

static void release(allocation *freed)
{
    pool_buffer *used = pool_buffer_of(freed);
    const pool *owner = used->owner;
    streams_keep_for_queued_work(&used->storage, used->storage.buffer.host != NULL);
    pool_return(used);
    if (!has_own_address(owner))
        device_address_return(freed);
}

const memory_kind device_kind = {.allocate = allocate_device, .release = release, .is_pooled = true};
const memory_kind pinned_kind = {.allocate = allocate_pinned, .release = release, .is_pooled = true};
const memory_kind mapped_kind = {.allocate = allocate_mapped, .release = release, .is_pooled = true};

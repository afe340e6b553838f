/* FERRY_MEM_DEVICE, _PINNED and _MAPPED: a buffer from a pool. The host's kinds have the buffer's own address. So has
 * device memory on a device with real addresses; otherwise it has one that only stands for the buffer. */
#include "memory/device_addresses.h"
#include "memory/far_addresses.h"
#include "memory/kind.h"
#include "memory/lookup.h"
#include "memory/pool_buffer.h"
#include "stream/streams.h"

/* Without zero-copy, mapped memory is pinned memory that each launch copies. */
static pool_name pool_for(const ferry_device *device, const ferry_alloc_options *options)
{
    if (options->kind == FERRY_MEM_DEVICE)
        return DEVICE_POOL;
    if (options->kind == FERRY_MEM_PINNED || !device->info.has_zero_copy)
        return PINNED_POOL;
    return options->host_only_writes ? WRITE_ONLY_POOL : MAPPED_POOL;
}

/* Check mode explains a host's access by the address of the fault, which a processor does not give for a far one. */
static allocation *take_address(const ferry_device *device, size_t bytes, size_t margin)
{
    if (!margin)
        return device_address_take(bytes, 0);
    allocation *near_record = device->info.is_checked ? device_address_take(bytes, margin) : NULL;
    return near_record ? near_record : far_address_take(bytes, margin);
}

static allocation *allocate(ferry_device *device, const allocation_request *request)
{
    const pool_name name = pool_for(device, &request->options);
    const bool is_copied = name == PINNED_POOL && request->options.kind != FERRY_MEM_PINNED;
    if (is_copied && device->info.has_real_addresses) {
        error_set(FERRY_ERR_UNSUPPORTED,
                  "kernels on %s cannot reach host memory, so %s memory has no real address. Use FERRY_MEM_DEVICE.",
                  device->info.name, memory_kind_name(request->options.kind));
        return NULL;
    }
    const size_t bytes = request->options.bytes;
    const bool has_own_address = name != DEVICE_POOL || device->info.has_real_addresses;
    /* A spare byte keeps the address one past the end from being someone else's. */
    const bool has_spare_byte = has_own_address && bytes < device->info.largest_allocation;
    pool_buffer *taken = pool_take(&device->memory->pools[name], bytes + has_spare_byte, NULL, request->stream);
    if (!taken)
        return NULL;
    /* Launches that copy it on two streams run one after the other, as each would miss what the other wrote. */
    if (name == PINNED_POOL)
        taken->storage.resource.one_writer_at_a_time = taken->storage.is_copied_per_launch = is_copied;
    allocation *record =
        has_own_address ? pool_buffer_own_record(taken) : take_address(device, bytes, request->options.margin_bytes);
    if (record)
        record->storage = &taken->storage;
    else
        pool_return(taken);
    return record;
}

static void release(allocation *freed)
{
    pool_buffer *used = pool_buffer_of(freed);
    const bool has_own_address = used->record == freed;
    streams_keep_for_queued_work(&used->storage, used->storage.buffer.host != NULL);
    pool_return(used);
    if (!has_own_address)
        device_address_return(freed);
}

const memory_kind pooled_kind = {.allocate = allocate, .release = release};

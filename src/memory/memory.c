/* Allocating and freeing, for every kind. */
#include "memory/memory.h"

#include "base/numbers.h"
#include "memory/device_addresses.h"
#include "memory/kind.h"
#include "memory/lookup.h"
#include "memory/pool_buffer.h"
#include "stream/listener.h"
#include "stream/recording.h"
#include "stream/streams.h"

#include <ferry/graph.h>

#include <stdlib.h>

ferry_status memory_open(ferry_device *device)
{
    struct device_memory *memory = calloc(1, sizeof *memory);
    if (!memory)
        return error_out_of_host_memory();
    const size_t limit = device->settings.memory_limit;
    const size_t budget = limit ? smaller(limit, device->info.memory_bytes) : device->info.memory_bytes;
    const size_t no_budget = SIZE_MAX / 2;
    const size_t pinned_kept = 256 * MIB;
    pool_init(&memory->pools[DEVICE_POOL], device, device->info.is_checked ? BUFFER_GUARDED : BUFFER_DEVICE, budget,
              budget / 4);
    pool_init(&memory->pools[PINNED_POOL], device, BUFFER_PINNED, no_budget, pinned_kept);
    pool_init(&memory->pools[MAPPED_POOL], device, BUFFER_MAPPED, no_budget, pinned_kept);
    pool_init(&memory->pools[WRITE_ONLY_POOL], device, BUFFER_WRITE_ONLY, no_budget, pinned_kept);
    os_mutex_init(&memory->launch_copy_lock);
    device->memory = memory;
    return FERRY_OK;
}

static void report(activity_kind kind, ferry_site site, const allocation *record)
{
    listeners_tell(record->device, .kind = kind, .site = site, .address = record->base, .bytes = record->bytes,
                   .memory = record->kind);
}

static void mark_live(allocation *record, ferry_device *device, const memory_kind *behaviour,
                      const allocation_request *request, list *among)
{
    record->kind = request->options.kind;
    record->behaviour = behaviour;
    record->read_only = request->read_only;
    atomic_store_explicit(&record->is_exposed, request->adopted != NULL, memory_order_relaxed);
    record->bytes = request->options.bytes;
    record->device = device;
    record->allocated_at = request->site;
    atomic_store_explicit(&record->phase, ALLOCATION_LIVE, memory_order_release);

    os_spin_lock(&device->memory->live_lock);
    list_append(among, &record->link);
    os_spin_unlock(&device->memory->live_lock);
}

allocation *memory_allocate(ferry_device *device, const memory_kind *behaviour, const allocation_request *request)
{
    allocation *record = behaviour->allocate(device, request);
    if (!record)
        return NULL;
    mark_live(record, device, behaviour, request, &device->memory->live);
    report(ACTIVITY_ALLOCATION, request->site, record);
    return record;
}

allocation *memory_allocate_internal(ferry_device *device, ferry_memory_kind kind, size_t bytes)
{
    const bool is_mapped = kind == FERRY_MEM_MAPPED;
    const buffer_kind buffer = device->memory->pools[is_mapped ? MAPPED_POOL : DEVICE_POOL].kind;
    pool_buffer *made = pool_buffer_create(device, buffer, pool_capacity_for(bytes + 1), NULL);
    if (!made)
        return NULL;
    allocation *record =
        is_mapped || device->info.has_real_addresses ? pool_buffer_own_record(made) : device_address_take(bytes, 0);
    if (!record) {
        pool_buffer_destroy(made);
        return NULL;
    }
    record->storage = &made->storage;
    mark_live(record, device, &internal_kind, &(allocation_request){.options = {.kind = kind, .bytes = bytes}},
              &device->memory->internal);
    return record;
}

static void release_internal(allocation *record)
{
    pool_buffer *used = pool_buffer_of(record);
    record->phase = ALLOCATION_FREED;
    record->times_freed++;
    if (record != used->record)
        device_address_return(record);
    pool_buffer_destroy(used);
}

const memory_kind internal_kind = {.release = release_internal};

ferry_status memory_check_block_bytes(size_t bytes)
{
    if (bytes == 0 || (bytes >= 4 * KIB && bytes <= GIB && (bytes & (bytes - 1)) == 0))
        return FERRY_OK;
    return error_set(FERRY_ERR_INVALID, "block_bytes is %zu. Set it to a power of two from 4 KiB to 1 GiB.", bytes);
}

static const memory_kind *behaviour_for(const ferry_device *device, const ferry_alloc_options *options)
{
    switch (options->kind) {
    case FERRY_MEM_DEVICE:
    case FERRY_MEM_PINNED:
    case FERRY_MEM_MAPPED:
        return &pooled_kind;
    case FERRY_MEM_MANAGED:
        return device->memory->choose_managed(device, options->bytes);
    case FERRY_MEM_HOST:
    case FERRY_MEM_MIRRORED:
        error_set(FERRY_ERR_INVALID, "Ferry does not allocate %s memory. Take it from malloc%s.",
                  memory_kind_name(options->kind), options->kind == FERRY_MEM_HOST ? "" : ", then call ferry_mirror");
        return NULL;
    }
    error_set(FERRY_ERR_INVALID, "%d is not a kind of memory. Pass one such as FERRY_MEM_DEVICE, then the size.",
              (int)options->kind);
    return NULL;
}

/* Managed memory needs margins only if it migrates, since on the host its addresses mean the same to a kernel. */
static bool can_stay_on_host(const ferry_device *device, const ferry_alloc_options *options)
{
    return options->margin_bytes && device->info.has_zero_copy && options->bytes < device->info.largest_allocation;
}

static void *allocate(ferry_device *device, const allocation_request *request)
{
    if (device_check(request->site, device) != FERRY_OK)
        return NULL;
    const memory_kind *behaviour = behaviour_for(device, &request->options);
    const bool is_valid = behaviour && memory_check_block_bytes(request->options.block_bytes) == FERRY_OK;
    const allocation *record = is_valid ? memory_allocate(device, behaviour, request) : NULL;
    if (!record && is_valid && behaviour != &pooled_kind && can_stay_on_host(device, &request->options))
        record = memory_allocate(device, &pooled_kind, request);
    if (!record)
        error_locate(request->site);
    return record ? record->base : NULL;
}

void *ferry_alloc_at(ferry_site site, ferry_device *device, ferry_memory_kind kind, size_t bytes)
{
    return allocate(device, &(allocation_request){.options = {.kind = kind, .bytes = bytes}, .site = site});
}

void *ferry_alloc_with_at(ferry_site site, ferry_device *device, const ferry_alloc_options *options)
{
    allocation_request request = {.site = site};
    if (ferry_read_options_at(site, &request.options, sizeof request.options, options) != FERRY_OK)
        return NULL;
    return allocate(device, &request);
}

void *ferry_scratch_at(ferry_site site, ferry_stream *stream, size_t bytes)
{
    if (stream_check(site, stream) != FERRY_OK)
        return NULL;
    const bool is_recorded = ferry_is_recording(stream);
    const kept_memory *again = is_recorded ? recording_reuse(stream, true, bytes) : NULL;
    if (again)
        return again->pointer;
    /* A graph may be replayed on any stream, so its memory must be idle on all. */
    const allocation_request request = {
        .options = {.kind = FERRY_MEM_DEVICE, .bytes = bytes}, .stream = is_recorded ? NULL : stream, .site = site};
    void *pointer = allocate(stream_device(stream), &request);
    if (!pointer)
        stream_refuse(site, stream);
    else if (is_recorded)
        recording_note_scratch(stream, allocation_find(pointer)->storage);
    return pointer;
}

bool memory_release(ferry_site site, allocation *record)
{
    allocation_phase live = ALLOCATION_LIVE;
    if (!atomic_compare_exchange_strong(&record->phase, &live, ALLOCATION_FREED))
        return false;
    record->freed_at = site;
    record->times_freed++;
    struct device_memory *memory = record->device->memory;
    os_spin_lock(&memory->live_lock);
    list_remove(&memory->live, &record->link);
    os_spin_unlock(&memory->live_lock);
    report(ACTIVITY_FREE, site, record);
    record->behaviour->release(record);
    return true;
}

static bool is_live_in_a_pool(const allocation *record)
{
    return record->behaviour == &pooled_kind && record->phase == ALLOCATION_LIVE;
}

static bool goes_to_a_graph(ferry_site site, allocation *record)
{
    if (!is_live_in_a_pool(record) || !recording_keep(record->storage, record->base, record->bytes))
        return false;
    record->freed_at = site;
    return true;
}

ferry_status ferry_free_at(ferry_site site, void *pointer)
{
    if (!pointer)
        return FERRY_OK;
    const ferry_status status = error_check_handle(site, pointer, "the pointer");
    if (status != FERRY_OK)
        return status;

    allocation *record = allocation_find(pointer);
    if (!record || record->phase == ALLOCATION_UNUSED)
        return ferry_set_error_at(site, FERRY_ERR_INVALID,
                                  "cannot free %p: it is not from ferry_alloc. If it is from malloc, call free.",
                                  pointer);
    if (record->behaviour->is_image)
        return ferry_set_error_at(site, FERRY_ERR_INVALID, "cannot free %p: it is an image. Call ferry_image_free.",
                                  pointer);
    if (record->kind == FERRY_MEM_MIRRORED)
        return ferry_set_error_at(site, FERRY_ERR_INVALID,
                                  "cannot free %p: it is a mirror of your own memory. Call ferry_unmirror.", pointer);
    const bool is_owned_by_a_graph = is_live_in_a_pool(record) && recording_owns(record->storage);
    if (pointer == record->base && !is_owned_by_a_graph &&
        (goes_to_a_graph(site, record) || memory_release(site, record)))
        return FERRY_OK;
    if (is_owned_by_a_graph || record->phase == ALLOCATION_FREED)
        allocation_refuse_freed(record, pointer);
    else
        error_set(FERRY_ERR_INVALID, "%p is %td bytes into %s. Pass the pointer that ferry_alloc returned.", pointer,
                  (char *)pointer - record->base, allocation_name(record).text);
    error_prefix("cannot free it: ");
    return error_locate(site);
}

ferry_status memory_take_scratch(ferry_device *device, ferry_stream *stream, size_t bytes, command_range *range)
{
    const bool is_recorded = ferry_is_recording(stream) && stream_device(stream) == device;
    const kept_memory *again = is_recorded ? recording_reuse(stream, false, bytes) : NULL;
    pool_buffer *taken = again
                             ? CONTAINER_OF(again->storage, pool_buffer, storage)
                             : pool_take(&device->memory->pools[DEVICE_POOL], bytes, NULL, is_recorded ? NULL : stream);
    if (!taken)
        return ferry_last_status();
    if (is_recorded)
        recording_note_scratch(stream, &taken->storage);
    *range = (command_range){
        .storage = &taken->storage, .bytes = bytes, .allocation_bytes = bytes, .access = ACCESS_READ_WRITE};
    return FERRY_OK;
}

void memory_return_scratch(const command_range *range)
{
    if (!recording_keep(range->storage, NULL, range->allocation_bytes))
        pool_return(CONTAINER_OF(range->storage, pool_buffer, storage));
}

ferry_status ferry_trim_at(ferry_site site, ferry_device *device)
{
    const ferry_status status = device_check(site, device);
    if (status != FERRY_OK)
        return status;
    for (pool_name name = 0; name < POOL_COUNT; name++)
        pool_trim(&device->memory->pools[name]);
    adopted_trim(device);
    return FERRY_OK;
}

ferry_memory_usage memory_measure(ferry_device *device)
{
    pool *pools = device->memory->pools;
    ferry_memory_usage usage = pool_measure(&pools[DEVICE_POOL]);
    for (pool_name name = PINNED_POOL; name < POOL_COUNT; name++)
        usage.pinned += pool_measure(&pools[name]).in_use;
    return usage;
}

void memory_release_all(ferry_site site, ferry_device *device)
{
    while (device->memory && device->memory->live.first)
        memory_release(site, CONTAINER_OF(device->memory->live.first, allocation, link));
}

void memory_close(ferry_device *device)
{
    struct device_memory *memory = device->memory;
    if (!memory)
        return;
    adopted_close(device);
    for (list_link *link; (link = list_take_first(&memory->internal)) != NULL;)
        release_internal(CONTAINER_OF(link, allocation, link));
    for (pool_name name = 0; name < POOL_COUNT; name++)
        pool_destroy(&memory->pools[name]);
    device_addresses_trim();

    os_mutex_destroy(&memory->launch_copy_lock);
    free(memory);
}

#include "memory/lookup.h"

#include "base/answer.h"
#include "memory/device_addresses.h"
#include "memory/memory.h"
#include "memory/own_addresses.h"

#include <stdio.h>

allocation *allocation_find(const void *pointer)
{
    allocation *record = device_address_find(pointer);
    return record ? record : own_address_find(pointer, 1);
}

const char *memory_kind_name(ferry_memory_kind kind)
{
    static const char *const names[] = {"ordinary host", "device", "pinned", "mapped", "managed", "mirrored"};
    return names[kind];
}

allocation_words words_with_site(const char *start, const char *preposition, ferry_site site)
{
    allocation_words all;
    (void)snprintf(all.text, sizeof all.text, site.file ? "%s %s %s:%d" : "%s", start, preposition, site.file,
                   site.line);
    return all;
}

allocation_words allocation_name(const allocation *record)
{
    char start[80] = "the image";
    if (!record->behaviour->is_image)
        (void)snprintf(start, sizeof start, "the %s allocation of %zu bytes", memory_kind_name(record->kind),
                       record->bytes);
    return words_with_site(start, "from", record->allocated_at);
}

allocation_words range_name_from_any_thread(const command_range *range)
{
    allocation_words name;
    (void)snprintf(name.text, sizeof name.text, "the %zu bytes that it was given", range->bytes);
    struct device_memory *memory = range_device(range)->memory;
    os_spin_lock(&memory->live_lock);
    for (const list_link *link = memory->live.first; link && range->address; link = link->next) {
        const allocation *each = CONTAINER_OF(link, const allocation, link);
        if (each->base == range->address - range->offset && each->bytes == range->allocation_bytes &&
            each->storage == range->storage)
            name = allocation_name(each);
    }
    os_spin_unlock(&memory->live_lock);
    return name;
}

ferry_status allocation_refuse_freed(const allocation *record, const void *pointer)
{
    const allocation_words where = words_with_site("", "at", record->freed_at);
    if (record->behaviour->is_image)
        return error_set(FERRY_ERR_INVALID, "%s was already freed%s", allocation_name(record).text, where.text);
    return error_set(FERRY_ERR_INVALID, "%p is in %s, which was already freed%s", pointer, allocation_name(record).text,
                     where.text);
}

ERROR_PATH static ferry_status refuse_outside(const allocation *record, const void *pointer)
{
    const allocation_phase phase = atomic_load_explicit(&record->phase, memory_order_acquire);
    if (phase == ALLOCATION_FREED)
        return allocation_refuse_freed(record, pointer);
    if (phase == ALLOCATION_UNUSED)
        return error_set(FERRY_ERR_INVALID, "%p is outside every allocation. Check the pointer arithmetic.", pointer);
    if (record->behaviour->is_image)
        return error_set(FERRY_ERR_INVALID,
                         "%p is an image, not memory. Only an image parameter of a kernel, ferry_copy and "
                         "ferry_copy_pixels take it.",
                         pointer);
    if ((const char *)pointer < record->base)
        return error_set(FERRY_ERR_INVALID, "%p is %td bytes before the start of %s", pointer,
                         record->base - (const char *)pointer, allocation_name(record).text);
    return error_set(FERRY_ERR_INVALID, "%p is %zu bytes past the end of %s", pointer,
                     (size_t)((const char *)pointer - record->base) - record->bytes, allocation_name(record).text);
}

/* Passes a pointer into a live allocation, or one past its end. */
static inline ferry_status check_inside(const allocation *record, const void *pointer)
{
    const bool is_inside = atomic_load_explicit(&record->phase, memory_order_acquire) == ALLOCATION_LIVE &&
                           !record->behaviour->is_image &&
                           (size_t)((const char *)pointer - record->base) <= record->bytes;
    return is_inside ? FERRY_OK : refuse_outside(record, pointer);
}

ferry_status memory_locate_rest(const void *pointer, access_mode access, command_range *range)
{
    *range = (command_range){.address = pointer, .access = access};
    const allocation *record = allocation_find(pointer);
    if (!record)
        return FERRY_OK;
    const ferry_status status = check_inside(record, pointer);
    if (status != FERRY_OK)
        return status;
    if (record->read_only && (access & ACCESS_WRITE))
        return error_set(FERRY_ERR_INVALID,
                         "%p is in %s, which is read-only. A kernel takes it as a pointer to const, or with ferry_in.",
                         pointer, allocation_name(record).text);
    range->storage = record->storage;
    range->offset = (size_t)(range->address - record->base);
    range->bytes = record->bytes - range->offset;
    range->allocation_bytes = record->bytes;
    range->reach = RANGE_UNDECLARED;
    return FERRY_OK;
}

ferry_status memory_locate(const void *pointer, size_t bytes, access_mode access, command_range *range)
{
    const ferry_status status = memory_locate_rest(pointer, access, range);
    if (status != FERRY_OK)
        return status;
    if (range->storage && bytes > range->bytes)
        return error_set(FERRY_ERR_INVALID, "%zu bytes at offset %zu run %zu past the end of %s", bytes, range->offset,
                         bytes - range->bytes, allocation_name(allocation_find(pointer)).text);
    const size_t larger_than_any_array = (size_t)1 << (sizeof(size_t) > 4 ? 48 : 31);
    if (bytes >= larger_than_any_array)
        return error_set(FERRY_ERR_INVALID, "%zu bytes is more than any array holds. Is a size negative?", bytes);
    const allocation *entered = range->storage ? NULL : own_address_find(pointer, bytes);
    if (entered && entered->phase == ALLOCATION_LIVE)
        return error_set(FERRY_ERR_INVALID, "%zu bytes at %p run into %s. Split the range where that starts.", bytes,
                         pointer, allocation_name(entered).text);
    range->bytes = bytes;
    range->reach = RANGE_EXACT;
    return FERRY_OK;
}

ferry_status ferry_pointer_describe_at(ferry_site site, const void *pointer, ferry_pointer_info *info,
                                       size_t struct_size)
{
    if (error_check_handle(site, pointer, "the pointer") != FERRY_OK)
        return ferry_last_status();
    const allocation *record = allocation_find(pointer);
    if ((record && check_inside(record, pointer) != FERRY_OK) ||
        error_check_handle(site, info, "the pointer for the answer") != FERRY_OK)
        return error_locate(site);
    ferry_pointer_info full = {.kind = FERRY_MEM_HOST};
    if (record)
        full = (ferry_pointer_info){record->kind, record->device, record->base, record->bytes};
    answer_store(info, struct_size, &full, sizeof full);
    return FERRY_OK;
}

void *ferry_pointer_origin(const void *pointer)
{
    const allocation *record = device_address_find(pointer);
    if (!record || atomic_load_explicit(&record->phase, memory_order_acquire) != ALLOCATION_LIVE || !record->margin)
        return NULL;
    const size_t reach = record->margin / 2;
    return (uintptr_t)pointer + reach - (uintptr_t)record->base <= record->bytes + 2 * reach ? record->base : NULL;
}

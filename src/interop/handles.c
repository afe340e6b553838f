/* The application's OpenCL objects on their way in, and Ferry's on their way out. */
#include "driver/foreign.h"
#include "memory/kind.h"
#include "memory/lookup.h"
#include "memory/memory.h"
#include "runtime/runtime.h"
#include "stream/adoption.h"

#include <ferry/opencl.h>

ferry_device *ferry_opencl_adopt_context_at(ferry_site site, cl_context context, cl_device_id id,
                                            const ferry_open_options *options)
{
    ferry_open_options full = {0};
    if (error_check_handle(site, context, "the context") != FERRY_OK ||
        (options && ferry_read_options_at(site, &full, sizeof full, options) != FERRY_OK))
        return NULL;
    ferry_device *device = runtime_open(&full, &(foreign_context){context, id});
    if (!device)
        error_locate(site);
    return device;
}

ferry_stream *ferry_opencl_adopt_queue_at(ferry_site site, ferry_device *device, cl_command_queue queue)
{
    if (device_check(site, device) != FERRY_OK || error_check_handle(site, queue, "the queue") != FERRY_OK)
        return NULL;
    bool is_timed = false;
    ferry_stream *stream = foreign_queue_inspect(&device->driver, queue, &is_timed) == FERRY_OK
                               ? stream_adopt(site, device, queue, is_timed)
                               : NULL;
    if (!stream)
        error_locate(site);
    return stream;
}

ferry_status ferry_opencl_flush_at(ferry_site site, ferry_stream *stream)
{
    return stream_hand_over(site, stream);
}

void *ferry_opencl_adopt_buffer_at(ferry_site site, ferry_device *device, cl_mem buffer)
{
    if (device_check(site, device) != FERRY_OK || error_check_handle(site, buffer, "the buffer") != FERRY_OK)
        return NULL;
    driver_buffer found;
    const allocation *record =
        foreign_buffer_inspect(&device->driver, buffer, &found) == FERRY_OK ? adopted_add(site, device, &found) : NULL;
    if (!record)
        error_locate(site);
    return record ? record->base : NULL;
}

cl_context ferry_opencl_context_at(ferry_site site, const ferry_device *device)
{
    return error_check_handle(site, device, "the device") == FERRY_OK ? device->driver.handle : NULL;
}

cl_device_id ferry_opencl_device_at(ferry_site site, const ferry_device *device)
{
    return error_check_handle(site, device, "the device") == FERRY_OK ? device->hardware->id : NULL;
}

static ferry_status expose(const void *pointer, command_range *range)
{
    const ferry_status status = memory_locate_rest(pointer, ACCESS_READ, range);
    if (status != FERRY_OK)
        return status;
    allocation *owner = allocation_find(pointer);
    /* Mapped and managed memory have a lasting buffer on some devices only, so they are refused on all. */
    if (!owner || owner->kind != FERRY_MEM_DEVICE)
        return error_set(FERRY_ERR_INVALID,
                         "%p is %s memory, and only device memory stays in one buffer. Pass it to ferry_opencl_call, "
                         "which lends it one.",
                         pointer, memory_kind_name(owner ? owner->kind : FERRY_MEM_HOST));
    owner->is_exposed = true;
    return FERRY_OK;
}

cl_mem ferry_opencl_buffer_at(ferry_site site, const void *pointer, size_t *offset)
{
    if (error_check_handle(site, pointer, "the pointer") != FERRY_OK ||
        error_check_handle(site, offset, "the pointer for the offset") != FERRY_OK)
        return NULL;
    command_range range;
    if (expose(pointer, &range) != FERRY_OK) {
        error_locate(site);
        return NULL;
    }
    *offset = range.offset;
    return range.storage->buffer.handle;
}

#include "memory/pinned.h"

#include "base/log.h"
#include "base/text.h"
#include "driver/codes.h"
#include "os/numa.h"
#include "os/pages.h"

static ferry_status create_ordinary(const ferry_device *device, size_t bytes, pinned_pages *pages)
{
    *pages = (pinned_pages){.host = os_map(bytes), .bytes = bytes};
    if (!pages->host)
        return error_out_of_host_memory();
    os_place_on_node(pages->host, bytes, device->info.numa_node);
    return FERRY_OK;
}

ferry_status pinned_map(ferry_device *device, cl_mem buffer, cl_int code, cl_map_flags use, pinned_pages *pages)
{
    if (code == CL_SUCCESS) {
        char *host =
            cl.EnqueueMapBuffer(device->service_queue, buffer, CL_TRUE, use, 0, pages->bytes, 0, NULL, NULL, &code);
        if (code == CL_SUCCESS) {
            pages->host = host;
            pages->buffer = buffer;
            return FERRY_OK;
        }
        cl.ReleaseMemObject(buffer);
    }
    return error_set(FERRY_ERR_OUT_OF_MEMORY, "the system refused to pin it (%s). Check `ulimit -l`, or pin less.",
                     driver_code_name(code));
}

ferry_status pinned_create(ferry_device *device, size_t bytes, pinned_pages *pages)
{
    if (device->quirks->uses_host_memory_in_place)
        return create_ordinary(device, bytes, pages);
    *pages = (pinned_pages){.bytes = bytes};
    /* Pinned pages cannot be moved afterwards. */
    const bool prefers_node = os_prefer_node(device->info.numa_node);
    cl_int code = CL_SUCCESS;
    cl_mem buffer = cl.CreateBuffer(device->context, CL_MEM_READ_WRITE | CL_MEM_ALLOC_HOST_PTR, bytes, NULL, &code);
    const ferry_status status = pinned_map(device, buffer, code, CL_MAP_READ | CL_MAP_WRITE, pages);
    if (prefers_node)
        os_stop_preferring_node();
    return status;
}

ferry_status pinned_create_or_fall_back(ferry_device *device, size_t bytes, pinned_pages *pages)
{
    failure *earlier = error_capture();
    const bool pinned = pinned_create(device, bytes, pages) == FERRY_OK;
    if (!pinned)
        log_line(FERRY_LOG_WARN, "copies fall back to %s of ordinary memory for staging, and will be slower: %s",
                 byte_count(bytes).words, ferry_last_error());
    error_restore(earlier);
    return pinned ? FERRY_OK : create_ordinary(device, bytes, pages);
}

void pinned_destroy(ferry_device *device, const pinned_pages *pages)
{
    if (pages->buffer) {
        cl.EnqueueUnmapMemObject(device->service_queue, pages->buffer, pages->host, 0, NULL, NULL);
        cl.Finish(device->service_queue);
        cl.ReleaseMemObject(pages->buffer);
    } else if (pages->host) {
        os_unmap(pages->host, pages->bytes);
    }
}

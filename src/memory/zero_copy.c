#include "memory/zero_copy.h"

#include "driver/codes.h"
#include "os/pages.h"

/* The usual flags for a host buffer let this driver cache it in device memory; its own extension does not. */
static ferry_status create_located_on_host(ferry_device *device, bool host_only_writes, pinned_pages *pages)
{
    const cl_bitfield location_host = 1;
    const cl_mem_flags flags = CL_MEM_READ_WRITE | (host_only_writes ? CL_MEM_HOST_WRITE_ONLY : 0);
    cl_int code = CL_SUCCESS;
    cl_mem buffer =
        device->hardware->create_located_buffer(device->context, flags, location_host, pages->bytes, NULL, &code);
    return pinned_map(device, buffer, code, CL_MAP_WRITE | (host_only_writes ? 0 : CL_MAP_READ), pages);
}

static void free_pages(const ferry_device *device, const pinned_pages *pages)
{
    if (device->hardware->zero_copy == ZERO_COPY_IN_PLACE)
        os_unmap(pages->host, pages->bytes);
    else
        cl.SVMFree(device->context, pages->host);
}

static char *allocate_pages(const ferry_device *device, size_t bytes)
{
    if (device->hardware->zero_copy == ZERO_COPY_IN_PLACE)
        return os_map(bytes);
    const cl_svm_mem_flags atomics = device->info.has_flags ? CL_MEM_SVM_ATOMICS : 0;
    return cl.SVMAlloc(device->context, CL_MEM_READ_WRITE | CL_MEM_SVM_FINE_GRAIN_BUFFER | atomics, bytes, 0);
}

ferry_status zero_copy_create(ferry_device *device, size_t bytes, bool host_only_writes, pinned_pages *pages)
{
    *pages = (pinned_pages){.bytes = bytes};
    if (device->hardware->zero_copy == ZERO_COPY_LOCATED_BUFFER)
        return create_located_on_host(device, host_only_writes, pages);

    /* A buffer over shared virtual memory has that memory as its storage, so launches need no second kind of argument.
     */
    pages->host = allocate_pages(device, bytes);
    if (!pages->host)
        return error_out_of_host_memory();
    cl_int code = CL_SUCCESS;
    pages->buffer =
        cl.CreateBuffer(device->context, CL_MEM_READ_WRITE | CL_MEM_USE_HOST_PTR, bytes, pages->host, &code);
    if (code != CL_SUCCESS)
        free_pages(device, pages);
    return driver_check(code, "share the memory");
}

void zero_copy_destroy(ferry_device *device, const pinned_pages *pages)
{
    if (device->hardware->zero_copy == ZERO_COPY_LOCATED_BUFFER) {
        pinned_destroy(device, pages);
        return;
    }
    cl.ReleaseMemObject(pages->buffer);
    free_pages(device, pages);
}

#include "driver/buffer.h"

#include "base/error.h"
#include "driver/codes.h"
#include "driver/context.h"
#include "os/numa.h"
#include "os/pages.h"

/* pocl would otherwise allocate at the first use, and it aborts if that fails. */
cl_mem_flags buffer_allocation_flags(const driver_context *context)
{
    return context->hardware->quirks->uses_host_memory_in_place ? CL_MEM_ALLOC_HOST_PTR : 0;
}

cl_mem buffer_create_handle(const driver_context *context, size_t bytes, cl_int *code)
{
    return cl.CreateBuffer(context->handle, CL_MEM_READ_WRITE | buffer_allocation_flags(context), bytes, NULL, code);
}

/* A driver may put off an allocation until its first use, and fail only then. Moving the buffer forces it. */
ferry_status buffer_commit(const driver_context *context, cl_mem handle, cl_int code)
{
    if (code == CL_SUCCESS && !context->hardware->info.shares_host_memory) {
        code = cl.EnqueueMigrateMemObjects(context->service_queue, 1, &handle, CL_MIGRATE_MEM_OBJECT_CONTENT_UNDEFINED,
                                           0, NULL, NULL);
        code = code == CL_SUCCESS ? cl.Finish(context->service_queue) : code;
    }
    if (code == CL_SUCCESS)
        return FERRY_OK;
    return error_set(FERRY_ERR_OUT_OF_MEMORY, "the driver has no room (%s). Other programs may be using the device.",
                     driver_code_name(code));
}

/* A buffer over shared virtual memory has that memory as its storage, so copies need no second kind of end. */
static cl_int create_in_svm(driver_context *context, cl_svm_mem_flags flags, size_t bytes, driver_buffer *made)
{
    made->svm = cl.SVMAlloc(context->handle, CL_MEM_READ_WRITE | flags, bytes, 0);
    if (!made->svm || addresses_add_svm(context, made) != FERRY_OK)
        return CL_MEM_OBJECT_ALLOCATION_FAILURE;
    if (context->addresses.method == ADDRESSES_SVM)
        made->address = (uintptr_t)made->svm;
    cl_int code = CL_SUCCESS;
    made->handle = cl.CreateBuffer(context->handle, CL_MEM_READ_WRITE | CL_MEM_USE_HOST_PTR, bytes, made->svm, &code);
    return code;
}

static cl_int create_with_address(const driver_context *context, size_t bytes, driver_buffer *made)
{
    const cl_mem_properties private_address[] = {0x5000, CL_TRUE, 0}; /* missing from older headers, like the next */
    const cl_mem_info address_query = 0x5001;
    cl_int code = CL_SUCCESS;
    made->handle =
        cl.CreateBufferWithProperties(context->handle, private_address, CL_MEM_READ_WRITE, bytes, NULL, &code);
    /* A context of several devices has an address for each, so the driver refuses room for one: then there is none. */
    cl_ulong address = 0;
    if (code == CL_SUCCESS &&
        cl.GetMemObjectInfo(made->handle, address_query, sizeof address, &address, NULL) == CL_SUCCESS)
        made->address = (uintptr_t)address;
    return code;
}

static ferry_status create_on_device(driver_context *context, driver_buffer *made)
{
    const size_t guard = made->kind == BUFFER_GUARDED ? GUARD_BYTES : 0;
    const size_t bytes = made->bytes + 2 * guard;
    cl_int code = CL_SUCCESS;
    if (context->addresses.method == ADDRESSES_SVM)
        code = create_in_svm(context, 0, bytes, made);
    else if (context->addresses.method == ADDRESSES_EXTENSION)
        code = create_with_address(context, bytes, made);
    else
        made->handle = buffer_create_handle(context, bytes, &code);
    const ferry_status status = buffer_commit(context, made->handle, code);
    if (status != FERRY_OK || guard == 0)
        return status;

    const cl_buffer_region inside = {guard, made->bytes};
    made->parent = made->handle;
    made->origin = guard;
    made->address += made->address ? guard : 0;
    made->copies_take_parent = true;
    made->handle = cl.CreateSubBuffer(made->parent, 0, CL_BUFFER_CREATE_TYPE_REGION, &inside, &code);
    return code == CL_SUCCESS ? FERRY_OK : buffer_commit(context, NULL, code);
}

static ferry_status create_pages(const driver_context *context, driver_buffer *made)
{
    made->host = os_map(made->bytes);
    if (!made->host)
        return error_out_of_host_memory();
    os_place_on_node(made->host, made->bytes, context->hardware->info.numa_node);
    return FERRY_OK;
}

/* Takes a buffer in host memory, whose creation ended in `code`, and maps it for good. */
static ferry_status map(const driver_context *context, cl_mem handle, cl_int code, driver_buffer *made)
{
    const cl_map_flags use = CL_MAP_WRITE | (made->kind == BUFFER_WRITE_ONLY ? 0 : CL_MAP_READ);
    if (code == CL_SUCCESS) {
        char *host =
            cl.EnqueueMapBuffer(context->service_queue, handle, CL_TRUE, use, 0, made->bytes, 0, NULL, NULL, &code);
        if (code == CL_SUCCESS) {
            made->host = host;
            made->mapping = handle;
            return FERRY_OK;
        }
        cl.ReleaseMemObject(handle);
    }
    return error_set(FERRY_ERR_OUT_OF_MEMORY, "the system refused to pin it (%s). Check `ulimit -l`, or pin less.",
                     driver_code_name(code));
}

static ferry_status create_pinned(const driver_context *context, driver_buffer *made)
{
    if (context->hardware->quirks->uses_host_memory_in_place)
        return create_pages(context, made);
    /* Pinned pages cannot be moved afterwards. */
    const bool prefers_node = os_prefer_node(context->hardware->info.numa_node);
    cl_int code = CL_SUCCESS;
    cl_mem handle =
        cl.CreateBuffer(context->handle, CL_MEM_READ_WRITE | CL_MEM_ALLOC_HOST_PTR, made->bytes, NULL, &code);
    const ferry_status status = map(context, handle, code, made);
    if (prefers_node)
        os_stop_preferring_node();
    return status;
}

/* The usual flags for a host buffer let NVIDIA's driver cache it in device memory; its own extension does not. */
static ferry_status create_located_on_host(const driver_context *context, driver_buffer *made)
{
    const cl_bitfield location_host = 1;
    const cl_mem_flags flags = CL_MEM_READ_WRITE | (made->kind == BUFFER_WRITE_ONLY ? CL_MEM_HOST_WRITE_ONLY : 0);
    cl_int code = CL_SUCCESS;
    cl_mem handle =
        context->hardware->create_located_buffer(context->handle, flags, location_host, made->bytes, NULL, &code);
    const ferry_status status = map(context, handle, code, made);
    made->handle = made->mapping;
    return status;
}

static ferry_status create_mapped(driver_context *context, driver_buffer *made)
{
    const hardware *device = context->hardware;
    cl_int code = CL_SUCCESS;
    if (device->zero_copy == ZERO_COPY_LOCATED_BUFFER)
        return create_located_on_host(context, made);
    if (device->zero_copy == ZERO_COPY_SVM) {
        const cl_svm_mem_flags atomics = device->info.has_flags ? CL_MEM_SVM_ATOMICS : 0;
        code = create_in_svm(context, CL_MEM_SVM_FINE_GRAIN_BUFFER | atomics, made->bytes, made);
        made->host = made->svm;
    } else {
        if (create_pages(context, made) != FERRY_OK)
            return ferry_last_status();
        made->address = context->addresses.method == ADDRESSES_OF_HOST ? (uintptr_t)made->host : 0;
        made->handle =
            cl.CreateBuffer(context->handle, CL_MEM_READ_WRITE | CL_MEM_USE_HOST_PTR, made->bytes, made->host, &code);
    }
    return driver_check(code, "share the memory");
}

ferry_status buffer_create(driver_context *context, buffer_kind kind, size_t bytes, driver_buffer *made)
{
    static _Atomic uint64_t buffers_made;
    *made = (driver_buffer){.kind = kind, .bytes = bytes, .serial = ++buffers_made};
    ferry_status status;
    if (kind == BUFFER_PAGES)
        status = create_pages(context, made);
    else if (kind == BUFFER_PINNED)
        status = create_pinned(context, made);
    else if (kind == BUFFER_MAPPED || kind == BUFFER_WRITE_ONLY)
        status = create_mapped(context, made);
    else
        status = create_on_device(context, made);
    /* Now, while nothing else can have it mapped. */
    if (status == FERRY_OK && made->handle && context->addresses.method == ADDRESSES_OF_HOST)
        status = address_learn(context, context->service_queue, made);
    if (status != FERRY_OK) {
        buffer_destroy(context, made);
        *made = (driver_buffer){0};
    }
    return status;
}

void buffer_destroy(driver_context *context, const driver_buffer *unused)
{
    if (unused->mapping)
        cl.EnqueueUnmapMemObject(context->service_queue, unused->mapping, unused->host, 0, NULL, NULL);
    /* pocl 7 uses freed memory if a command, such as address_learn's map, outlives a buffer and its sub-buffer. */
    if (unused->mapping || unused->parent)
        cl.Finish(context->service_queue);

    buffer_release(unused->mapping ? unused->mapping : unused->handle);
    buffer_release(unused->parent);
    if (unused->svm) {
        addresses_remove_svm(context, unused);
        cl.SVMFree(context->handle, unused->svm);
    } else if (unused->host && !unused->mapping) {
        os_unmap(unused->host, unused->bytes);
    }
}

ferry_status buffer_recall(const driver_context *context, cl_command_queue queue, size_t bytes, cl_mem *handle)
{
    cl_int code = CL_SUCCESS;
    if (!*handle)
        *handle = buffer_create_handle(context, bytes, &code);
    if (code == CL_SUCCESS)
        code = cl.EnqueueMigrateMemObjects(queue, 1, handle, CL_MIGRATE_MEM_OBJECT_CONTENT_UNDEFINED, 0, NULL, NULL);
    return driver_check(code, "make room for a copy between two devices");
}

void buffer_release(cl_mem handle)
{
    if (handle)
        cl.ReleaseMemObject(handle);
}

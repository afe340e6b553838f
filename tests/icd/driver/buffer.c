/* Buffers. Their storage is apart from the program's memory, is allocated on first use, and starts as garbage. */
#include "icd/driver/backend.h"

#include <stdlib.h>
#include <string.h>

#define STORAGE_ALIGNMENT 4096
#define MOST_GARBAGE (256 * KIB) /* the rest of a large buffer stays untouched, and so costs no memory */
#define HOST_FLAGS (CL_MEM_USE_HOST_PTR | CL_MEM_COPY_HOST_PTR)

static list pinned_buffers;

static bool is_in_host_memory(cl_mem root)
{
    return (root->flags & CL_MEM_ALLOC_HOST_PTR) != 0;
}

static bool has_room_for(cl_mem root)
{
    cl_device_id device = root->base.context->device;
    if (is_in_host_memory(root))
        return !faults.refuse_pinning;
    /* Memory that is shared with the host is virtual. */
    if (device->model->shares_host_memory)
        return true;
    return device->allocated + root->bytes <= (faults.free_memory ? faults.free_memory : device->model->memory_bytes);
}

cl_int buffer_commit(cl_mem buffer)
{
    cl_mem root = buffer->root;
    if (root->storage)
        return CL_SUCCESS;
    void *storage = NULL;
    if (!has_room_for(root) || posix_memalign(&storage, STORAGE_ALIGNMENT, root->bytes) != 0)
        return CL_MEM_OBJECT_ALLOCATION_FAILURE;
    root->storage = memset(storage, 0xA5, smaller(root->bytes, MOST_GARBAGE));
    if (is_in_host_memory(root)) {
        root->host = root->storage;
        list_append(&pinned_buffers, &root->pinned_link);
        counts.pinned_bytes += root->bytes;
    } else {
        root->base.context->device->allocated += root->bytes;
        counts.device_bytes += root->bytes;
    }
    return CL_SUCCESS;
}

char *buffer_storage(cl_mem buffer)
{
    return buffer->root->storage + buffer->origin;
}

bool is_pinned(const void *host, size_t bytes)
{
    for (list_link *link = pinned_buffers.first; link; link = link->next) {
        cl_mem root = CONTAINER_OF(link, struct _cl_mem, pinned_link);
        if (ranges_overlap((uintptr_t)root->storage, root->bytes, (uintptr_t)host, bytes))
            return true;
    }
    return false;
}

static void free_storage(cl_mem root)
{
    if (!is_in_host_memory(root)) {
        root->base.context->device->allocated -= root->bytes;
        counts.device_bytes -= root->bytes;
        free(root->storage);
        return;
    }
    const char *user = engine_find_user(root->storage, root->bytes);
    if (user) {
        report(CL_SUCCESS, "clReleaseMemObject", "an unfinished %s uses the buffer's mapped memory", user);
        root->base.holds++; /* for good, so that the command does no harm */
    } else {
        free(root->storage);
    }
    list_remove(&pinned_buffers, &root->pinned_link);
    counts.pinned_bytes -= root->bytes;
}

static void destroy_buffer(object *self)
{
    cl_mem buffer = (cl_mem)self;
    if (buffer->backing)
        pocl->clReleaseMemObject(buffer->backing);
    if (buffer->root != buffer) {
        object_drop(&buffer->root->base);
        return;
    }
    maps_discard(buffer);
    order_forget(buffer);
    if (buffer->storage)
        free_storage(buffer);
}

cl_mem buffer_create_over(cl_context context, cl_mem parent, cl_mem_flags flags, size_t bytes)
{
    cl_mem buffer = object_create(BUFFER, sizeof *buffer, context, destroy_buffer);
    buffer->flags = flags;
    buffer->bytes = bytes;
    buffer->root = parent ? parent->root : buffer;
    buffer->origin = parent ? parent->origin : 0;
    if (parent)
        object_hold(&buffer->root->base);
    return buffer;
}

cl_int buffer_check(const char *call, cl_mem buffer)
{
    const cl_int code = object_check(call, buffer, BUFFER);
    if (code == CL_SUCCESS && buffer->shape.type)
        return report(CL_INVALID_MEM_OBJECT, call, "an image was given for a buffer");
    return code;
}

static cl_int check_creation(cl_context context, cl_mem_flags flags, size_t bytes, const void *host)
{
    const char *call = "clCreateBuffer";
    const cl_int code = call_begin(call, context, CONTEXT);
    if (code != CL_SUCCESS)
        return code;
    if (bytes == 0 || bytes > context->device->model->largest_buffer)
        return report(CL_INVALID_BUFFER_SIZE, call, "a buffer cannot have %zu bytes", bytes);
    if (((flags & HOST_FLAGS) != 0) != (host != NULL))
        return report(CL_INVALID_HOST_PTR, call, "the host pointer and the flags disagree");
    return CL_SUCCESS;
}

static cl_mem create_buffer(cl_context context, cl_mem_flags flags, size_t bytes, void *host, cl_int *code_out)
{
    LOCK_UNTIL_RETURN;
    cl_int code = check_creation(context, flags, bytes, host);
    if (code != CL_SUCCESS)
        return deliver(NULL, code, code_out);
    cl_mem buffer = buffer_create_over(context, NULL, flags, bytes);
    buffer->host = flags & CL_MEM_USE_HOST_PTR ? host : NULL;
    code = host ? buffer_commit(buffer) : CL_SUCCESS;
    if (code != CL_SUCCESS) {
        object_hold(&buffer->base);
        buffer->base.references = 0;
        object_drop(&buffer->base);
        return deliver(NULL, code, code_out);
    }
    if (host) {
        /* Without the lock: the program's memory may be protected, with a fault handler that calls the driver. */
        pthread_mutex_unlock(&driver_lock);
        memcpy(buffer->storage, host, bytes);
        pthread_mutex_lock(&driver_lock);
    }
    return deliver(buffer, CL_SUCCESS, code_out);
}

static cl_int check_region(cl_mem parent, const cl_buffer_region *region)
{
    const char *call = "clCreateSubBuffer";
    const cl_int code = call_begin(call, parent, BUFFER);
    if (code != CL_SUCCESS)
        return code;
    if (buffer_check(call, parent) != CL_SUCCESS)
        return CL_INVALID_MEM_OBJECT;
    if (parent->root != parent)
        return report(CL_INVALID_MEM_OBJECT, call, "the buffer is itself a sub-buffer");
    if (region->size == 0 || capped_sum(region->origin, region->size) > parent->bytes)
        return report(CL_INVALID_VALUE, call, "the region is empty or leaves the buffer");
    if (region->origin % parent->base.context->device->model->alignment != 0)
        return report(CL_MISALIGNED_SUB_BUFFER_OFFSET, call, "the origin %zu is not aligned", region->origin);
    return CL_SUCCESS;
}

static cl_mem create_sub_buffer(cl_mem parent, cl_mem_flags flags, cl_buffer_create_type type, const void *info,
                                cl_int *code_out)
{
    (void)type;
    LOCK_UNTIL_RETURN;
    const cl_buffer_region *region = info;
    const cl_int code = check_region(parent, region);
    if (code != CL_SUCCESS)
        return deliver(NULL, code, code_out);
    cl_mem buffer = buffer_create_over(parent->base.context, parent, flags ? flags : parent->flags, region->size);
    buffer->origin = region->origin;
    return deliver(buffer, CL_SUCCESS, code_out);
}

static cl_int get_buffer_info(cl_mem buffer, cl_mem_info name, size_t room, void *value, size_t *bytes)
{
    LOCK_UNTIL_RETURN;
    const info_request asked = info_request_of(room, value, bytes);
    const cl_int code = call_begin("clGetMemObjectInfo", buffer, BUFFER);
    if (code != CL_SUCCESS)
        return code;
    switch (name) {
    case CL_MEM_TYPE:
        return ANSWER(asked, cl_mem_object_type, buffer->shape.type ? buffer->shape.type : CL_MEM_OBJECT_BUFFER);
    case CL_MEM_FLAGS:
        return ANSWER(asked, cl_mem_flags, buffer->flags);
    case CL_MEM_SIZE:
        return ANSWER(asked, size_t, buffer->bytes);
    case CL_MEM_CONTEXT:
        return ANSWER(asked, cl_context, buffer->base.context);
    case CL_MEM_ASSOCIATED_MEMOBJECT:
        return ANSWER(asked, cl_mem, buffer->root == buffer ? NULL : buffer->root);
    case CL_MEM_OFFSET:
        return ANSWER(asked, size_t, buffer->origin);
    case CL_MEM_REFERENCE_COUNT:
        return ANSWER(asked, cl_uint, buffer->base.references);
    default:
        return CL_INVALID_VALUE;
    }
}

static cl_int migrate(cl_command_queue queue, cl_uint count, const cl_mem *buffers, cl_mem_migration_flags flags,
                      cl_uint awaited_count, const cl_event *awaited, cl_event *event)
{
    LOCK_UNTIL_RETURN;
    const char *call = "clEnqueueMigrateMemObjects";
    buffer_use *uses = allocate_zeroed(count * sizeof *uses);
    cl_int code = CL_SUCCESS;
    for (cl_uint i = 0; i < count && code == CL_SUCCESS; i++) {
        uses[i] = (buffer_use){buffers[i], (flags & CL_MIGRATE_MEM_OBJECT_CONTENT_UNDEFINED) != 0};
        code = object_check(call, buffers[i], BUFFER);
    }
    if (code == CL_SUCCESS)
        code = command_enqueue(&(request){call, CL_COMMAND_MIGRATE_MEM_OBJECTS, queue, false, awaited_count, awaited,
                                          event, .uses = uses, .use_count = count});
    free(uses);
    return code;
}

static cl_int retain_buffer(cl_mem buffer)
{
    return object_retain("clRetainMemObject", buffer, BUFFER);
}

static cl_int release_buffer(cl_mem buffer)
{
    return object_release("clReleaseMemObject", buffer, BUFFER);
}

void buffer_add_calls(void)
{
    dispatch.clCreateBuffer = create_buffer;
    dispatch.clCreateSubBuffer = create_sub_buffer;
    dispatch.clGetMemObjectInfo = get_buffer_info;
    dispatch.clEnqueueMigrateMemObjects = migrate;
    dispatch.clRetainMemObject = retain_buffer;
    dispatch.clReleaseMemObject = release_buffer;
}

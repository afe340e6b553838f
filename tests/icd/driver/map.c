/* Maps. Only a CL_MEM_ALLOC_HOST_PTR buffer is mapped in place: any other is copied out, and back at the unmap. */
#include "icd/driver/driver.h"

#include <stdlib.h>
#include <string.h>

typedef struct {
    size_t origin; /* in the root */
    size_t bytes;
    bool writes;
    list_link link;
} mapping;

typedef struct {
    cl_mem root;
    mapping part;
} map_work;

static bool owns_host_copy(cl_mem root)
{
    return !(root->flags & (CL_MEM_ALLOC_HOST_PTR | CL_MEM_USE_HOST_PTR));
}

static cl_int run_map(void *work)
{
    const map_work *map = work;
    if (map->root->host != map->root->storage)
        memcpy(map->root->host + map->part.origin, map->root->storage + map->part.origin, map->part.bytes);
    return CL_SUCCESS;
}

static cl_int run_unmap(void *work)
{
    const map_work *map = work;
    if (map->root->host != map->root->storage && map->part.writes)
        memcpy(map->root->storage + map->part.origin, map->root->host + map->part.origin, map->part.bytes);
    return CL_SUCCESS;
}

static void *map_buffer(cl_command_queue queue, cl_mem buffer, cl_bool blocking, cl_map_flags flags, size_t offset,
                        size_t bytes, cl_uint awaited_count, const cl_event *awaited, cl_event *event, cl_int *code_out)
{
    LOCK_UNTIL_RETURN;
    const char *call = "clEnqueueMapBuffer";
    cl_int code = buffer_check(call, buffer);
    if (code == CL_SUCCESS && (bytes == 0 || capped_sum(offset, bytes) > buffer->bytes))
        code = report(CL_INVALID_VALUE, call, "the region is empty or leaves the buffer");
    if (code != CL_SUCCESS)
        return deliver(NULL, code, code_out);

    cl_mem root = buffer->root;
    if (!root->host && owns_host_copy(root))
        root->host = allocate_zeroed(root->bytes);
    const map_work work = {root, {buffer->origin + offset, bytes, .writes = flags != CL_MAP_READ}};
    code = command_enqueue(&(request){call, CL_COMMAND_MAP_BUFFER, queue, blocking, awaited_count, awaited, event,
                                      .uses = &(buffer_use){buffer, work.part.writes}, .use_count = 1, .run = run_map,
                                      .work = duplicate(&work, sizeof work)});
    if (code != CL_SUCCESS)
        return deliver(NULL, code, code_out);
    list_append(&root->mappings, &((mapping *)duplicate(&work.part, sizeof work.part))->link);
    return deliver(root->host + work.part.origin, CL_SUCCESS, code_out);
}

static cl_int unmap_buffer(cl_command_queue queue, cl_mem buffer, void *host, cl_uint awaited_count,
                           const cl_event *awaited, cl_event *event)
{
    LOCK_UNTIL_RETURN;
    const char *call = "clEnqueueUnmapMemObject";
    if (buffer_check(call, buffer) != CL_SUCCESS)
        return CL_INVALID_MEM_OBJECT;
    cl_mem root = buffer->root;
    list_link *link = root->mappings.first;
    while (link && root->host + CONTAINER_OF(link, mapping, link)->origin != host)
        link = link->next;
    if (!link)
        return report(CL_INVALID_VALUE, call, "the pointer is not mapped from this buffer");

    mapping *part = CONTAINER_OF(link, mapping, link);
    const map_work work = {root, *part};
    const cl_int code =
        command_enqueue(&(request){call, CL_COMMAND_UNMAP_MEM_OBJECT, queue, false, awaited_count, awaited, event,
                                   .uses = &(buffer_use){buffer, part->writes}, .use_count = 1, .run = run_unmap,
                                   .work = duplicate(&work, sizeof work)});
    /* Even if it was made to fail: the program has done all that it can. */
    list_remove(&root->mappings, link);
    free(part);
    return code;
}

void maps_check_use(const char *call, buffer_use use)
{
    for (list_link *link = use.buffer->root->mappings.first; link; link = link->next) {
        const mapping *part = CONTAINER_OF(link, mapping, link);
        if ((part->writes || use.writes) &&
            ranges_overlap(part->origin, part->bytes, use.buffer->origin, use.buffer->bytes))
            report(CL_SUCCESS, call, "it %s a buffer that is mapped", use.writes ? "writes" : "reads");
    }
}

void maps_discard(cl_mem buffer)
{
    if (buffer->mappings.first)
        report(CL_SUCCESS, "clReleaseMemObject", "the buffer is still mapped");
    for (list_link *link; (link = list_take_first(&buffer->mappings)) != NULL;)
        free(CONTAINER_OF(link, mapping, link));
    if (owns_host_copy(buffer))
        free(buffer->host);
}

void map_add_calls(void)
{
    dispatch.clEnqueueMapBuffer = map_buffer;
    dispatch.clEnqueueUnmapMemObject = unmap_buffer;
}

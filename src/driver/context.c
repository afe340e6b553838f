#include "driver/context.h"

#include "driver/codes.h"
#include "driver/discovery.h"
#include "driver/overlap.h"
#include "os/signals.h"
#include "os/thread.h"

#include <stdlib.h>

typedef struct {
    cl_context context;
    unsigned users;
} shared_context;

static os_mutex lock = OS_MUTEX_INIT;
/* Each stands at the index of its first device. */
static shared_context shared_contexts[MAX_DEVICES];

static cl_context create(cl_platform_id platform, const cl_device_id *ids, cl_uint count, cl_int *code)
{
    const cl_context_properties properties[] = {CL_CONTEXT_PLATFORM, (cl_context_properties)platform, 0};
    return cl.CreateContext(properties, count, ids, NULL, NULL, code);
}

static cl_context join(const hardware *device, cl_int *code)
{
    const hardware_list *all = discover_hardware();
    cl_device_id ids[MAX_DEVICES];
    cl_uint count = 0;
    shared_context *entry = shared_contexts;
    for (size_t i = 0; i < all->count; i++) {
        if (all->devices[i].platform != device->platform || all->devices[i].info.kind != device->info.kind)
            continue;
        if (count == 0)
            entry = &shared_contexts[i];
        ids[count++] = all->devices[i].id;
    }

    os_lock(&lock);
    *code = CL_SUCCESS;
    if (!entry->context)
        entry->context = create(device->platform, ids, count, code);
    cl_context joined = entry->context;
    entry->users += joined != NULL;
    os_unlock(&lock);
    return joined;
}

ferry_status context_open(driver_context *context, bool shared, bool real_addresses)
{
    const hardware *device = context->hardware;
    cl_int code = CL_SUCCESS;
    os_signals_note();
    if (!context->handle)
        context->handle = shared ? join(device, &code) : create(device->platform, &device->id, 1, &code);
    if (code == CL_SUCCESS)
        context->service_queue = cl.CreateCommandQueue(context->handle, device->id, 0, &code);
    os_signals_restore();
    return code == CL_SUCCESS ? addresses_open(context, real_addresses) : driver_error(code, "open it");
}

static void leave(cl_context context)
{
    bool is_last_user = true;
    os_lock(&lock);
    for (size_t i = 0; i < MAX_DEVICES; i++) {
        shared_context *entry = &shared_contexts[i];
        if (entry->context != context)
            continue;
        is_last_user = --entry->users == 0;
        if (is_last_user)
            entry->context = NULL;
    }
    os_unlock(&lock);
    if (is_last_user)
        cl.ReleaseContext(context);
}

void context_close(driver_context *context)
{
    watch_close(&context->launches);
    overlap_forget(context);
    samplers_destroy(&context->samplers);
    if (context->service_queue) {
        cl.Finish(context->service_queue);
        addresses_close(context);
        cl.ReleaseCommandQueue(context->service_queue);
    }
    hardware *own = context->adopted_hardware;
    if (context->handle && own)
        cl.ReleaseContext(context->handle);
    else if (context->handle)
        leave(context->handle);
    if (own) {
        cl.ReleaseDevice(own->id);
        hardware_free(own);
        free(own);
    }
}

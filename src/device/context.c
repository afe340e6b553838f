#include "device/context.h"

#include "device/discovery.h"
#include "os/thread.h"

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

cl_context context_acquire(const hardware *device, bool shared, cl_int *code)
{
    return shared ? join(device, code) : create(device->platform, &device->id, 1, code);
}

void context_release(cl_context context)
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

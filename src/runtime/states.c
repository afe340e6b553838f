#include "runtime/states.h"

#include "device/device.h"

#include <stdlib.h>

/* The list only grows at its head, so it is read without a lock. */
typedef struct attached_state {
    const ferry_state_type *type;
    void *state;
    struct attached_state *older;
} attached_state;

static attached_state *find(attached_state *newest, const ferry_state_type *type)
{
    while (newest && newest->type != type)
        newest = newest->older;
    return newest;
}

static void destroy(attached_state *entry)
{
    if (entry->type->destroy)
        entry->type->destroy(entry->state);
    free(entry);
}

static void *attach(ferry_device *device, const ferry_state_type *type)
{
    attached_state *entry = malloc(sizeof *entry);
    if (!entry) {
        error_out_of_host_memory();
        return NULL;
    }
    *entry = (attached_state){.type = type, .state = type->create(device)};
    if (!entry->state) {
        free(entry);
        return NULL;
    }
    entry->older = device->states;
    do {
        const attached_state *existing = find(entry->older, type);
        if (existing) {
            destroy(entry);
            return existing->state;
        }
    } while (!atomic_compare_exchange_weak(&device->states, &entry->older, entry));
    return entry->state;
}

void *ferry_device_state_at(ferry_site site, ferry_device *device, const ferry_state_type *type)
{
    if (error_check_handle(site, device, "the device") != FERRY_OK)
        return NULL;
    if (!type || !type->create) {
        ferry_set_error_at(site, FERRY_ERR_INVALID, "the state's type, or its create function, is NULL");
        return NULL;
    }
    const attached_state *found = find(device->states, type);
    void *state = found ? found->state : attach(device, type);
    if (!state)
        error_locate(site);
    return state;
}

void states_close(ferry_device *device)
{
    for (attached_state *newest; (newest = device->states) != NULL;) {
        device->states = newest->older;
        destroy(newest);
    }
}

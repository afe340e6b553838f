#include "runtime/sandbox.h"

#include "base/origin.h"
#include "program/kernel.h"
#include "runtime/runtime.h"

#include <stdlib.h>

typedef struct kernel_copy {
    struct kernel_copy *next;
    const ferry_kernel *original;
    ferry_kernel kernel;
} kernel_copy;

struct sandbox {
    ferry_device *device;
    os_mutex lock;
    kernel_copy *copies;
};

static void *create(ferry_device *owner)
{
    sandbox *box = calloc(1, sizeof *box);
    if (!box) {
        error_out_of_host_memory();
        return NULL;
    }
    WITH_ORIGIN (ORIGIN_UNSEEN, "the sandbox")
        box->device = runtime_open_unwatched(owner);
    if (!box->device) {
        free(box);
        return NULL;
    }
    os_mutex_init(&box->lock);
    return box;
}

static void destroy(void *state)
{
    sandbox *box = state;
    runtime_close_unwatched(box->device);
    for (kernel_copy *each = box->copies, *next; each; each = next) {
        next = each->next;
        kernel_release_copy(&each->kernel);
        free(each);
    }
    os_mutex_destroy(&box->lock);
    free(box);
}

sandbox *sandbox_of(ferry_device *owner)
{
    static const ferry_state_type type = {.create = create, .destroy = destroy};
    return ferry_device_state_at(FERRY_NOWHERE, owner, &type);
}

ferry_device *sandbox_device(const sandbox *box)
{
    return box->device;
}

static kernel_copy *add_copy(sandbox *box, const ferry_kernel *kernel)
{
    kernel_copy *added = malloc(sizeof *added);
    if ((added ? kernel_copy_for(box->device, kernel, &added->kernel) : error_out_of_host_memory()) != FERRY_OK) {
        free(added);
        return NULL;
    }
    added->original = kernel;
    added->next = box->copies;
    return box->copies = added;
}

ferry_kernel *sandbox_borrow(sandbox *box, ferry_kernel *kernel)
{
    if (!kernel)
        return NULL;
    os_lock(&box->lock);
    kernel_copy *found = box->copies;
    while (found && found->original != kernel)
        found = found->next;
    if (!found)
        found = add_copy(box, kernel);
    os_unlock(&box->lock);
    return found ? &found->kernel : NULL;
}

#include "registered.h"

#include "base/numbers.h"
#include "streams.h"

#include <search.h>
#include <stdlib.h>

typedef struct {
    uintptr_t start;
    uintptr_t end;
    const context *owner;
    uint64_t generation; /* of the owner: a reset ends the registration */
} host_range;

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static void *ranges;
static atomic_size_t range_count;

/* Ranges that overlap are equal. */
static int by_place(const void *first, const void *second)
{
    const host_range *a = first;
    const host_range *b = second;
    return (a->start >= b->end) - (a->end <= b->start);
}

static void forget(host_range *range)
{
    tdelete(range, &ranges, by_place);
    free(range);
    range_count--;
}

/* With the lock held. */
static host_range *find_overlap(const void *start, size_t bytes)
{
    const host_range wanted = {.start = (uintptr_t)start, .end = capped_sum((uintptr_t)start, bytes)};
    for (host_range **found; (found = (host_range **)tfind(&wanted, &ranges, by_place)) != NULL; forget(*found))
        if (context_is_alive((*found)->owner, (*found)->generation))
            return *found;
    return NULL;
}

const context *registered_by(const void *start, size_t bytes)
{
    if (range_count == 0)
        return NULL;
    pthread_mutex_lock(&lock);
    const host_range *found = find_overlap(start, 1);
    const context *owner = found && bytes <= found->end - (uintptr_t)start ? found->owner : NULL;
    pthread_mutex_unlock(&lock);
    return owner;
}

static cudaError_t add_range(const context *owner, const void *start, size_t bytes)
{
    if (find_overlap(start, bytes))
        return fail(cudaErrorHostMemoryAlreadyRegistered, "some of the %zu bytes at %p are registered already", bytes,
                    start);
    host_range *added = malloc(sizeof *added);
    if (added)
        *added = (host_range){(uintptr_t)start, capped_sum((uintptr_t)start, bytes), owner, owner->generation};
    if (!added || !tsearch(added, &ranges, by_place)) {
        free(added);
        return fail_out_of_memory();
    }
    range_count++;
    return cudaSuccess;
}

cudaError_t cudaHostRegister(void *pointer, size_t bytes, unsigned flags)
{
    context *owner = NULL;
    if (flags & cudaHostRegisterMapped)
        return fail(cudaErrorNotSupported, "kernels cannot reach registered memory. Allocate it with cudaHostAlloc.");
    if (!pointer || bytes == 0)
        return fail(cudaErrorInvalidValue, "there is no memory to register: %zu bytes at %p", bytes, pointer);
    TRY(context_current(&owner));
    pthread_mutex_lock(&lock);
    const cudaError_t error = add_range(owner, pointer, bytes);
    pthread_mutex_unlock(&lock);
    return error;
}

/* It waits, since the program may free the memory next. */
cudaError_t cudaHostUnregister(void *pointer)
{
    pthread_mutex_lock(&lock);
    host_range *found = find_overlap(pointer, 1);
    const bool is_start = found && found->start == (uintptr_t)pointer;
    if (is_start)
        forget(found);
    pthread_mutex_unlock(&lock);
    if (!is_start)
        return fail(cudaErrorHostMemoryNotRegistered, "%p is not the start of registered memory", pointer);
    cudaError_t error = cudaSuccess;
    for (int i = 0; i < MAX_DEVICES; i++) {
        const cudaError_t waited = context_if_open(i) ? streams_wait_for_all(context_if_open(i)) : cudaSuccess;
        error = error == cudaSuccess ? waited : error;
    }
    return error;
}

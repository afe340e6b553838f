#include "faults/allocator.h"

#include <errno.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

enum {
    MOST_HELD = 1 << 16
};

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static uint64_t requests;
static uint64_t first_failed;
static bool later_ones_fail;
static const char *failed_call;
/* Complemented, so that LeakSanitizer does not take them for references. */
static uintptr_t held[MOST_HELD];
static size_t held_count;

void allocator_fail(uint64_t request, bool keep_failing)
{
    pthread_mutex_lock(&lock);
    requests = 0;
    first_failed = request;
    later_ones_fail = keep_failing;
    failed_call = NULL;
    pthread_mutex_unlock(&lock);
}

const char *allocator_failed_call(void)
{
    pthread_mutex_lock(&lock);
    const char *call = failed_call;
    pthread_mutex_unlock(&lock);
    return call;
}

size_t allocator_held(void)
{
    pthread_mutex_lock(&lock);
    const size_t count = held_count;
    pthread_mutex_unlock(&lock);
    return count;
}

static bool fails(const char *call)
{
    pthread_mutex_lock(&lock);
    const bool failing = ++requests == first_failed || (later_ones_fail && failed_call);
    if (failing && !failed_call)
        failed_call = call;
    pthread_mutex_unlock(&lock);
    if (failing)
        errno = ENOMEM;
    return failing;
}

static void *remember(void *taken)
{
    pthread_mutex_lock(&lock);
    if (held_count == MOST_HELD)
        abort();
    if (taken)
        held[held_count++] = ~(uintptr_t)taken;
    pthread_mutex_unlock(&lock);
    return taken;
}

/* It may be unknown, since libc allocates for its callers too. */
static void forget(uintptr_t returned)
{
    pthread_mutex_lock(&lock);
    size_t place = returned ? held_count : 0;
    while (place > 0 && held[place - 1] != ~returned)
        place--;
    if (place > 0)
        held[place - 1] = held[--held_count];
    pthread_mutex_unlock(&lock);
}

/* NOLINTBEGIN(bugprone-reserved-identifier): the linker chooses these names. */
#define WRAP(name) __typeof__(name) __real_##name, __wrap_##name
WRAP(malloc);
WRAP(calloc);
WRAP(realloc);
WRAP(aligned_alloc);
WRAP(strdup);
WRAP(strndup);
WRAP(free);
WRAP(mmap64); /* what glibc calls mmap under 64-bit file offsets, which Meson asks for */
WRAP(munmap);
WRAP(pthread_create);
WRAP(pthread_join);

void *__wrap_malloc(size_t bytes)
{
    return fails("malloc") ? NULL : remember(__real_malloc(bytes));
}

void *__wrap_calloc(size_t count, size_t bytes)
{
    return fails("calloc") ? NULL : remember(__real_calloc(count, bytes));
}

void *__wrap_realloc(void *old, size_t bytes)
{
    if (fails("realloc"))
        return NULL;
    forget((uintptr_t)old);
    return remember(__real_realloc(old, bytes));
}

void *__wrap_aligned_alloc(size_t alignment, size_t bytes)
{
    return fails("aligned_alloc") ? NULL : remember(__real_aligned_alloc(alignment, bytes));
}

char *__wrap_strdup(const char *words)
{
    return fails("strdup") ? NULL : remember(__real_strdup(words));
}

char *__wrap_strndup(const char *words, size_t most)
{
    return fails("strndup") ? NULL : remember(__real_strndup(words, most));
}

void __wrap_free(void *block)
{
    forget((uintptr_t)block);
    __real_free(block);
}

void *__wrap_mmap64(void *address, size_t bytes, int protection, int flags, int file, off64_t offset)
{
    void *mapped = fails("mmap") ? MAP_FAILED : __real_mmap64(address, bytes, protection, flags, file, offset);
    return mapped == MAP_FAILED || (flags & MAP_FIXED) ? mapped : remember(mapped);
}

int __wrap_munmap(void *address, size_t bytes)
{
    forget((uintptr_t)address);
    return __real_munmap(address, bytes);
}

int __wrap_pthread_create(pthread_t *thread, const pthread_attr_t *attributes, void *(*run)(void *), void *argument)
{
    const int code = fails("pthread_create") ? EAGAIN : __real_pthread_create(thread, attributes, run, argument);
    if (code == 0)
        remember((void *)*thread);
    return code;
}

int __wrap_pthread_join(pthread_t thread, void **result)
{
    forget((uintptr_t)thread);
    return __real_pthread_join(thread, result);
}
/* NOLINTEND(bugprone-reserved-identifier) */

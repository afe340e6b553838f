#include "managed/backing.h"

typedef struct {
    const region *owner;
    void (*treat)(const region *owner, size_t start, size_t bytes);
    atomic_size_t next;
} page_work;

static void take_parts(void *argument)
{
    page_work *work = argument;
    const size_t total = work->owner->mapped_bytes;
    const size_t part = os_twin_part(total);
    for (size_t start; (start = atomic_fetch_add(&work->next, part)) < total;)
        work->treat(work->owner, start, smaller(part, total - start));
}

static void share_out(page_work *work)
{
    const size_t total = work->owner->mapped_bytes;
    const size_t threads = smaller(work->owner->set->device->settings.copy_threads, total / os_twin_part(total));
    if (threads == 0)
        return;
    os_thread helpers[MAX_COPY_THREADS];
    size_t started = 0;
    while (started < threads - 1 && os_thread_start(&helpers[started], "ferry-pages", take_parts, work))
        started++;
    take_parts(work);
    while (started > 0)
        os_thread_join(&helpers[--started]);
}

static void populate(const region *owner, size_t start, size_t bytes)
{
    os_populate(owner->user + start, bytes);
    os_populate(owner->host + start, bytes);
}

static void discard(const region *owner, size_t start, size_t bytes)
{
    os_discard(owner->host + start, bytes);
}

void backing_populate(const region *made)
{
    if (made->bytes <= os_memory_bytes() / 16)
        share_out(&(page_work){.owner = made, .treat = populate});
}

void backing_discard(const region *unused)
{
    share_out(&(page_work){.owner = unused, .treat = discard});
}

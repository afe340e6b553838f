#include "managed/backing.h"

typedef struct {
    const region *owner;
    void (*process)(const region *owner, size_t start, size_t bytes);
    atomic_size_t next;
} page_work;

static void process_parts(void *argument)
{
    page_work *work = argument;
    const size_t total = work->owner->mapped_bytes;
    const size_t part = os_dual_part_bytes(total);
    for (size_t start; (start = atomic_fetch_add(&work->next, part)) < total;)
        work->process(work->owner, start, smaller(part, total - start));
}

static void run_in_parallel(page_work *work)
{
    const size_t total = work->owner->mapped_bytes;
    const size_t threads = smaller(work->owner->set->device->settings.copy_threads, total / os_dual_part_bytes(total));
    if (threads == 0)
        return;
    os_thread helpers[MAX_COPY_THREADS];
    size_t started = 0;
    while (started < threads - 1 && os_thread_start(&helpers[started], "ferry-pages", process_parts, work))
        started++;
    process_parts(work);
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
        run_in_parallel(&(page_work){.owner = made, .process = populate});
}

void backing_discard(const region *unused)
{
    run_in_parallel(&(page_work){.owner = unused, .process = discard});
}

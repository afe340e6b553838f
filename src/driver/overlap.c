#include "driver/overlap.h"

#include "base/array.h"
#include "driver/context.h"
#include "driver/queue.h"
#include "os/clock.h"
#include "os/thread.h"

/* The last launch of one kernel with one block on one queue. It stands for the earlier ones, which end before it. */
typedef struct {
    const driver_context *context;
    cl_command_queue queue;
    uint64_t code_key;
    ferry_grid grid;
    bool follows_other_grids;
    cl_event event;
} last_launch;

/* Held across the enqueue, so that no other launch slips in unseen. */
static os_mutex lock = OS_MUTEX_INIT;
static last_launch *launches;
static size_t count;

static void forget(size_t index)
{
    event_release(&launches[index].event);
    launches[index] = launches[--count];
}

static bool shares_code(const last_launch *a, const last_launch *b)
{
    return a->code_key == b->code_key && memcmp(a->grid.block, b->grid.block, sizeof a->grid.block) == 0;
}

static bool has_only_grid(const last_launch *last, const ferry_grid *grid)
{
    return !last->follows_other_grids && launch_has_offset(&last->grid) == launch_has_offset(grid) &&
           memcmp(last->grid.threads, grid->threads, sizeof grid->threads) == 0;
}

static void await_unlocked(const driver_context *context, cl_event event)
{
    cl_event kept = event_retain(event);
    os_unlock(&lock);
    event_await(context, kept, OS_NEVER); /* if it fails, that is for its own stream to report */
    event_release(&kept);
    os_lock(&lock);
}

/* The driver starts a launch without a flush, so the other queues need none. */
static cl_int follow_other_grids(const last_launch *next)
{
    cl_int code = CL_SUCCESS;
    for (size_t i = 0; i < count && code == CL_SUCCESS;) {
        const last_launch *last = &launches[i];
        if (event_status(last->event) <= CL_COMPLETE) {
            forget(i);
        } else if (last->queue == next->queue || !shares_code(last, next) || has_only_grid(last, &next->grid)) {
            i++;
        } else if (last->context->handle == next->context->handle) {
            code = cl.EnqueueBarrierWithWaitList(next->queue, 1, &launches[i++].event, NULL);
        } else {
            await_unlocked(next->context, last->event);
            i = 0;
        }
    }
    return code;
}

/* Where `next` is to be kept, or NULL if memory runs out. A new place has no event. */
static last_launch *place_for(const last_launch *next)
{
    for (size_t i = 0; i < count; i++) {
        if (launches[i].queue == next->queue && shares_code(&launches[i], next))
            return &launches[i];
    }
    return ARRAY_ADD(launches, count);
}

cl_int overlap_enqueue(const driver_launch *launch, const ferry_grid *grid, cl_event *done)
{
    last_launch next = {
        .context = launch->context, .queue = launch->queue, .code_key = launch->code_key, .grid = *grid};
    os_lock(&lock);
    cl_int code = follow_other_grids(&next);
    last_launch *place = code == CL_SUCCESS ? place_for(&next) : NULL;
    if (code == CL_SUCCESS)
        code = place ? launch_enqueue_plainly(launch, grid, &next.event) : CL_OUT_OF_HOST_MEMORY;
    if (code == CL_SUCCESS) {
        next.follows_other_grids = place->event && !has_only_grid(place, grid);
        event_release(&place->event);
        *place = next;
        if (done)
            *done = event_retain(next.event);
    } else if (place && !place->event) {
        count--;
    }
    os_unlock(&lock);
    return code;
}

void overlap_forget(const driver_context *context)
{
    os_lock(&lock);
    for (size_t i = count; i-- > 0;) {
        if (launches[i].context == context)
            forget(i);
    }
    if (count == 0) {
        free(launches);
        launches = NULL;
    }
    os_unlock(&lock);
}

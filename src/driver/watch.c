#include "driver/watch.h"

#include "driver/queue.h"

#include <stdlib.h>

void watch_add(launch_watch *watch, watched_launch *launch)
{
    os_spin_lock(&watch->lock);
    watched_launch **place = &watch->oldest;
    while (*place && (*place)->queue != launch->queue)
        place = &(*place)->beside;
    if (*place)
        (*place)->newest->later = launch;
    else
        *place = launch;
    (*place)->newest = launch;
    os_spin_unlock(&watch->lock);
}

/* The next launch of the same queue, if there is one, takes its place. */
static void forget(watched_launch **place)
{
    watched_launch *launch = *place;
    if (launch->later) {
        launch->later->beside = launch->beside;
        launch->later->newest = launch->newest;
    }
    *place = launch->later ? launch->later : launch->beside;
    event_release(&launch->event);
    free(launch);
}

cl_int watch_find_failure(launch_watch *watch)
{
    os_spin_lock(&watch->lock);
    for (watched_launch **place = &watch->oldest; *place;) {
        const cl_int status = event_status((*place)->event);
        if (status < CL_COMPLETE && watch->failure == CL_SUCCESS)
            watch->failure = status;
        if (status <= CL_COMPLETE)
            forget(place);
        else
            place = &(*place)->beside;
    }
    const cl_int code = watch->failure;
    os_spin_unlock(&watch->lock);
    return code;
}

void watch_close(launch_watch *watch)
{
    while (watch->oldest)
        forget(&watch->oldest);
}

#include "driver/watch.h"

#include "driver/queue.h"
#include "os/thread.h"

#include <stdlib.h>

/* A mutex, since the driver is called under it. One serves all devices, so that a zeroed watch needs no set-up. */
static os_mutex lock = OS_MUTEX_INIT;

void watch_add(launch_watch *watch, watched_launch *launch)
{
    os_lock(&lock);
    watched_launch **place = &watch->oldest;
    while (*place && (*place)->queue != launch->queue)
        place = &(*place)->beside;
    if (*place)
        (*place)->newest->later = launch;
    else
        *place = launch;
    (*place)->newest = launch;
    os_unlock(&lock);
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
    os_lock(&lock);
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
    os_unlock(&lock);
    return code;
}

void watch_close(launch_watch *watch)
{
    while (watch->oldest)
        forget(&watch->oldest);
}

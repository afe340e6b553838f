/* The launches whose outcome is not known yet, on a driver that forgets_failed_launches. They are the device's and not
 * a stream's, since one stream may go on from another's launch without anyone waiting for that other. */
#ifndef FERRY_DRIVER_WATCH_H
#define FERRY_DRIVER_WATCH_H

#include "driver/buffer.h"

typedef struct watched_launch watched_launch;
struct watched_launch {
    cl_command_queue queue;
    cl_event event;
    watched_launch *later; /* on the same queue, so it cannot end sooner */
    /* Only of a queue's oldest launch. */
    watched_launch *newest;
    watched_launch *beside; /* another queue's oldest */
};

/* Zero is empty. */
typedef struct {
    watched_launch *oldest;
    cl_int failure; /* the first that was seen */
} launch_watch;

/* Takes a launch from malloc, with its queue, a reference to its event, and otherwise zeros. */
void watch_add(launch_watch *watch, watched_launch *launch);
/* The driver's code if any launch has failed, and otherwise CL_SUCCESS. Forgets those that have ended. */
cl_int watch_find_failure(launch_watch *watch);
void watch_close(launch_watch *watch);

#endif

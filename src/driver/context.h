/* An OpenCL context for one device: its own, its platform's, or the application's. */
#ifndef FERRY_DRIVER_CONTEXT_H
#define FERRY_DRIVER_CONTEXT_H

#include "driver/addresses.h"
#include "driver/capabilities.h"
#include "driver/samplers.h"
#include "driver/watch.h"

struct driver_context {
    const hardware *hardware;
    hardware *adopted_hardware; /* the same, and its own, if the context is the application's */
    cl_context handle;
    /* For Ferry's own short commands, which must not queue behind a user's kernel. */
    cl_command_queue service_queue;
    address_state addresses;
    sampler_set samplers;
    launch_watch launches;
};

/* The hardware is set, and so is the handle if it is adopted. A `shared` context holds the platform's other devices of
 * the same kind too. Call context_close even if this fails. */
ferry_status context_open(driver_context *context, bool shared, bool real_addresses);
/* A shared context ends with its last user, so that a lost one is not handed out for ever. Accepts zeros. */
void context_close(driver_context *context);

#endif

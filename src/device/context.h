/* A device's OpenCL context: its own, or one that it shares with its platform's other devices of its kind. */
#ifndef FERRY_DEVICE_CONTEXT_H
#define FERRY_DEVICE_CONTEXT_H

#include "driver/capabilities.h"

/* NULL on failure, with the driver's error in `*code`. */
cl_context context_acquire(const hardware *device, bool shared, cl_int *code);

/* A shared context ends with its last user, so that a lost one is not handed out for ever. */
void context_release(cl_context context);

#endif

/* The state that libraries attach to a device with ferry_device_state. */
#ifndef FERRY_RUNTIME_STATES_H
#define FERRY_RUNTIME_STATES_H

#include <ferry/device.h>

/* Destroys them, newest first, since one may use another that it asked for while it was being created. */
void states_close(ferry_device *device);

#endif

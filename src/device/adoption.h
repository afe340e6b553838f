/* A device inside a context that the application made. */
#ifndef FERRY_DEVICE_ADOPTION_H
#define FERRY_DEVICE_ADOPTION_H

#include "driver/capabilities.h"

typedef struct {
    cl_context context;
    cl_device_id id; /* NULL for its only one */
} foreign_context;

/* Sets the device's hardware and context. Call adoption_end even if it fails. */
ferry_status adoption_begin(ferry_device *device, const foreign_context *given, const ferry_open_options *options);
void adoption_end(ferry_device *device);

#endif

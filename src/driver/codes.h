/* OpenCL's error codes as Ferry's errors. */
#ifndef FERRY_DRIVER_CODES_H
#define FERRY_DRIVER_CODES_H

#include "base/error.h"
#include "driver/loader.h"

/* Such as "CL_OUT_OF_RESOURCES". */
const char *driver_code_name(cl_int code);

/* FERRY_ERR_OUT_OF_MEMORY or FERRY_ERR_DRIVER. */
ferry_status driver_status(cl_int code);

/* Sets the error "the driver could not <action>: <code>". */
ERROR_PATH ferry_status driver_error(cl_int code, const char *action);

static inline ferry_status driver_check(cl_int code, const char *action)
{
    return code == CL_SUCCESS ? FERRY_OK : driver_error(code, action);
}

#endif

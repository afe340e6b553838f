/* What a device is and can do, read from its driver. */
#ifndef FERRY_DRIVER_CAPABILITIES_H
#define FERRY_DRIVER_CAPABILITIES_H

#include "driver/loader.h"
#include "driver/neighbours.h"
#include "driver/quirks.h"

#include <ferry/device.h>

/* How kernels can reach host memory where it is. */
typedef enum {
    ZERO_COPY_NONE,
    ZERO_COPY_IN_PLACE,       /* any memory, under the quirk of that name */
    ZERO_COPY_LOCATED_BUFFER, /* cl_nv_create_buffer */
    ZERO_COPY_SVM             /* fine-grained shared virtual memory */
} zero_copy_method;

typedef cl_mem(CL_API_CALL *located_buffer_maker)(cl_context context, cl_mem_flags flags, cl_bitfield location,
                                                  size_t bytes, void *host, cl_int *code);

typedef cl_int(CL_API_CALL *address_setter)(cl_kernel kernel, cl_uint index, cl_ulong address);

typedef struct {
    ferry_device_info info;
    cl_platform_id platform;
    cl_device_id id;
    const driver_quirks *quirks;
    const char *platform_version;
    unsigned version; /* 120 for OpenCL 1.2 */
    unsigned address_bits;
    unsigned max_constant_arguments;
    unsigned max_written_images; /* in one launch, like the next */
    unsigned max_samplers;
    size_t max_argument_bytes; /* of all the arguments of a launch */
    bool has_uuid;
    unsigned char uuid[CL_UUID_SIZE_KHR];
    neighbour_list neighbours;
    zero_copy_method zero_copy;
    located_buffer_maker create_located_buffer;
    bool takes_svm_pointers;
    address_setter set_device_address; /* of cl_ext_buffer_device_address, or NULL */
} hardware;

/* Fails for a device that Ferry cannot use, saying why. */
ferry_status hardware_read(hardware *device, cl_platform_id platform, cl_device_id id);
void hardware_free(hardware *device);

#endif

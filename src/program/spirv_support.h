/* Whether a device takes a SPIR-V module, and how its driver is given one. */
#ifndef FERRY_PROGRAM_SPIRV_SUPPORT_H
#define FERRY_PROGRAM_SPIRV_SUPPORT_H

#include "device/device.h"
#include "source/spirv_module.h"

/* Fails with FERRY_ERR_UNSUPPORTED, and says what the device takes instead. */
ferry_status spirv_check_support(const ferry_device *device, const spirv_module *module);

/* clCreateProgramWithIL, for a module that has passed that check. */
cl_program spirv_create_program(const ferry_device *device, const spirv_module *module, cl_int *code);

#endif

/* NVIDIA's OpenCL compiles for sm_90 and no further, but its binary is PTX text, and it assembles sm_90a from that.
 * This opens Hopper's `wgmma`, its tensor copies and all of its local memory to the library's kernels, which write
 * such lines as <ferry/kernels/sm_90a.h> shows. It is outside the specification, so each such program has a
 * self-test, and a plain one to fall back on. */
#ifndef FERRY_DRIVER_RETARGET_H
#define FERRY_DRIVER_RETARGET_H

#include "base/text.h"
#include "driver/program.h"

/* ferry_device_info's extended_local_bytes. */
size_t retarget_local_bytes(const ferry_device_info *info);

/* Whether the source defines FERRY_SM_90A_, and the device has it. */
bool retarget_is_wanted(driver_compiler with, const char *code);
/* Replaces a compiled program, whose arguments can then no longer be described. Fails with FERRY_ERR_BUILD. */
ferry_status retarget_program(driver_compiler with, cl_program *program, text *log);

/* The change itself. False if `ptx` is not PTX for sm_90. */
bool retarget_text(const char *ptx, text *changed);

#endif

/* pocl, which compiles and runs the kernels. It is loaded by the first build. */
#ifndef FERRY_TESTS_ICD_BACKEND_H
#define FERRY_TESTS_ICD_BACKEND_H

#include "icd/driver/driver.h"

extern const cl_icd_dispatch *pocl;
extern cl_device_id pocl_device;
extern cl_context pocl_context;

bool backend_exists(void);

/* Builds with argument info, without the driver's lock. The program and the log live as long as the process, and the
 * same build is not made twice, which keeps a sweep over a scenario quick. */
cl_int backend_build(const model *limits, const char *source, const char *options, cl_program *program,
                     const char **log);

/* The calling thread's own queue. */
cl_command_queue backend_queue(void);

#endif

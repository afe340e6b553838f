/* Plain OpenCL on the strict driver, for the tests of the driver itself. */
#ifndef FERRY_TESTS_ICD_RAW_H
#define FERRY_TESTS_ICD_RAW_H

#include "base/numbers.h"
#include "driver/loader.h"
#include "icd/control.h"
#include "support/testing.h"

#define BUFFER_BYTES (64 * KIB)

typedef struct {
    cl_platform_id platform;
    cl_device_id id;
    cl_context context;
    cl_command_queue a, b;
    cl_mem buffer;
} raw_context;

/* The device at this position of the first platform. */
raw_context raw_open(unsigned position);
/* Checks that nothing is left to report, and clears the faults. */
void raw_close(raw_context *open);

#define assert_cl(code) assert_int_equal(code, CL_SUCCESS)
#define assert_reported(...) assert_contains(strict_take_reports(), __VA_ARGS__)
#define assert_silent() assert_string_equal(strict_take_reports(), "")

cl_mem raw_buffer(const raw_context *open, cl_mem_flags flags, size_t bytes);
cl_mem sub_buffer(cl_mem parent, size_t origin, size_t bytes);
/* These work on a buffer's first int. The fill does not wait, and the read does. */
cl_int fill_int(cl_command_queue queue, cl_mem buffer, int value, cl_event *event);
int read_int(cl_command_queue queue, cl_mem buffer);
cl_int status_of(cl_event event);
/* Never waits in the driver. Returns the last status. */
cl_int poll_to_the_end(cl_event event);

/* Has `copy(global int *to, global const int *from)` and `look_up(constant int *table, local int *tile)`. */
cl_program raw_program(const raw_context *open, const char *options);
cl_int launch_block(cl_command_queue queue, cl_kernel kernel, size_t threads);

#endif

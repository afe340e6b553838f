/* Copies of a launch's arguments, on which variants run and are compared, so that the user's data never changes.
 * Arguments that overlap share one copy. */
#ifndef FERRY_TUNE_TEST_DATA_H
#define FERRY_TUNE_TEST_DATA_H

#include <ferry.h>

/* What the kernel's signature says of one argument. */
typedef struct {
    const char *name;
    ferry_type type;
    bool may_write;
} argument_role;

typedef struct {
    const char *start; /* in the user's memory */
    size_t bytes;
    bool is_read;
    bool is_written;
    char *working; /* on the device */
    char *initial; /* on the device; these three only if it is written */
    char *expected;
    char *actual;
} data_region;

/* The memory that an argument may reach. */
typedef struct {
    const char *start;
    size_t bytes; /* 0 if it is not memory */
    data_region *region;
    argument_role role;
} argument_span;

typedef struct {
    ferry_site site;
    ferry_stream *stream; /* a stream of its own, so that a variant's error does not reach the user's */
    double tolerance;
    double absolute_tolerance;
    ferry_arg args[FERRY_MAX_ARGUMENTS]; /* the user's, pointed at the copies */
    argument_span spans[FERRY_MAX_ARGUMENTS];
    size_t count;
    data_region regions[FERRY_MAX_ARGUMENTS];
    size_t region_count;
} test_data;

/* `data` is zero but for its site and tolerances. Call test_data_close even if it fails. */
ferry_status test_data_open(test_data *data, ferry_device *device, const ferry_arg *args, const argument_role *roles,
                            size_t count);
void test_data_close(test_data *data);

/* Queues copies that restore the initial data. */
void test_data_reset(const test_data *data);

/* Both wait for the stream. If the output differs, the comparison is FERRY_ERR_USER and says where. */
ferry_status test_data_keep_output(const test_data *data);
ferry_status test_data_compare_output(const test_data *data);

#endif

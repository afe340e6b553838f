/* Copies of a launch's data, on which variants run and are compared. Arguments that overlap share one copy. */
#ifndef FERRY_TUNE_SPECIMEN_H
#define FERRY_TUNE_SPECIMEN_H

#include <ferry.h>

/* What the kernel's signature says of one argument. */
typedef struct {
    const char *name;
    ferry_type type;
    bool may_write;
} specimen_role;

typedef struct {
    const char *start; /* in the user's memory */
    size_t bytes;
    bool is_read;
    bool is_written;
    char *working;  /* on the device */
    char *pristine; /* on the device; these three only if it is written */
    char *expected;
    char *actual;
} specimen_region;

/* The memory that an argument may reach. */
typedef struct {
    const char *start;
    size_t bytes; /* 0 if it is not memory */
    specimen_region *region;
    specimen_role role;
} specimen_span;

typedef struct {
    ferry_site site;
    ferry_stream *stream; /* the specimen's own, so that a variant's failure stays here */
    double tolerance;
    double absolute_tolerance;
    ferry_arg args[FERRY_MAX_ARGUMENTS]; /* the user's, pointed at the copies */
    specimen_span spans[FERRY_MAX_ARGUMENTS];
    size_t count;
    specimen_region regions[FERRY_MAX_ARGUMENTS];
    size_t region_count;
} specimen;

/* `data` is zero but for its site and tolerances. Call specimen_close even if it fails. */
ferry_status specimen_open(specimen *data, ferry_device *device, const ferry_arg *args, const specimen_role *roles,
                           size_t count);
void specimen_close(specimen *data);

/* Queues the return of the data to what it was at first. */
void specimen_reset(const specimen *data);

/* Both wait for the stream. If the output differs, the comparison is FERRY_ERR_USER and says where. */
ferry_status specimen_keep_output(const specimen *data);
ferry_status specimen_compare_output(const specimen *data);

#endif

/* This thread's error, and failures that travel between threads.
 *
 * Inner code calls error_set with the cause and the remedy. Callers add context with error_prefix on the way up, and
 * the public function ends with error_locate, which adds the user's call site. */
#ifndef FERRY_BASE_ERROR_H
#define FERRY_BASE_ERROR_H

#include <ferry/base.h>

#include <stdarg.h>

/* Each of these returns the status of the error that it leaves. */
ferry_status error_set(ferry_status status, const char *format, ...) FERRY_PRINTF(2);
ferry_status error_set_list(ferry_status status, const char *format, va_list arguments);
ferry_status error_out_of_host_memory(void);
ferry_status error_prefix(const char *format, ...) FERRY_PRINTF(1);
/* Leaves an error alone that has its site already. */
ferry_status error_locate(ferry_site site);

/* `what` was NULL, most likely because an earlier call failed: so that failure stays in front. */
ferry_status error_null(ferry_site site, const char *what);

/* What every public call does first: refuses a forked child and a NULL handle. `what` is such as "the stream". */
ferry_status error_check_handle(ferry_site site, const void *handle, const char *what);

/* A status and its text: immutable, counted, and NULL for success. */
typedef struct failure failure;

/* A new reference to this thread's error; NULL if it has had none. */
failure *error_capture(void);
/* Makes `cause` this thread's error and returns its status. NULL changes nothing. */
ferry_status error_raise(failure *cause);
/* Takes back a reference from error_capture, so that a failure which Ferry recovered from leaves no trace. */
void error_restore(failure *captured);

failure *failure_retain(failure *cause);
void failure_release(failure *cause);
/* Whether `first` was made before `second`. */
bool failure_precedes(const failure *first, const failure *second);

#endif

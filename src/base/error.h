/* This thread's last error, and `failure`, a saved error that can pass between threads.
 *
 * Inner code calls error_set with the cause and the remedy. Callers add context with error_prefix on the way up, and
 * the public function ends with error_locate, which adds the user's call site. */
#ifndef FERRY_BASE_ERROR_H
#define FERRY_BASE_ERROR_H

#include <ferry/base.h>

#include <stdarg.h>

/* The compiler moves calls of such a function out of line, so that the successful path takes fewer cache lines. */
#define ERROR_PATH __attribute__((cold))

/* Each of these returns the status of the error that it leaves. */
ERROR_PATH ferry_status error_set(ferry_status status, const char *format, ...) FERRY_PRINTF_(2);
ferry_status error_set_list(ferry_status status, const char *format, va_list arguments);
ERROR_PATH ferry_status error_out_of_host_memory(void);
ERROR_PATH ferry_status error_prefix(const char *format, ...) FERRY_PRINTF_(1);
/* Leaves an error alone that has its site already. */
ERROR_PATH ferry_status error_locate(ferry_site site);

/* Reports that `what`, a format, was NULL. That is most likely because an earlier call failed, so the earlier error
 * stays at the front of the message if it may be the cause. */
ERROR_PATH ferry_status error_null(ferry_site site, const char *what, ...) FERRY_PRINTF_(2);
/* Returns `status`, which a wait is about to return. A failure is marked as reported, so that error_null does not quote
 * it later. */
ferry_status error_collected(ferry_status status);

/* What every public call does first: refuses a forked child and a NULL handle. `what` is such as "the stream". */
ferry_status error_check_handle(ferry_site site, const void *handle, const char *what);

/* A status and its message. It is immutable and reference-counted, and NULL means success. */
typedef struct failure failure;

failure *failure_retain(failure *cause);
void failure_release(failure *cause);
/* Whether `first` was made before `second`. */
bool failure_precedes(const failure *first, const failure *second);

/* A new reference to this thread's error; NULL if it has had none. */
failure *error_capture(void);
/* Makes `cause` this thread's error and returns its status. NULL changes nothing. */
ferry_status error_raise(failure *cause);
/* Makes a reference from error_capture this thread's error again, and consumes it. So an error that Ferry recovered
 * from leaves no trace. */
void error_restore(failure *captured);

/* The same if `status`, which it returns, is FERRY_OK. Otherwise the new error stays. */
static inline ferry_status error_restore_if_ok(failure *captured, ferry_status status)
{
    if (status == FERRY_OK)
        error_restore(captured);
    else
        failure_release(captured);
    return status;
}

/* calloc of one item. NULL, with the error set, if the host is out of memory. */
void *calloc_or_error(size_t bytes);

/* The static analyser sees one file at a time, so it is told here that a failure is never FERRY_OK. */
#if defined(__clang_analyzer__) && !defined(ERROR_DEFINITIONS)
static inline ferry_status error_assume(bool failed, ferry_status status)
{
    if (failed && status == FERRY_OK)
        __builtin_unreachable();
    return status;
}
#define error_set(...) error_assume(true, error_set(__VA_ARGS__))
#define error_out_of_host_memory() error_assume(true, error_out_of_host_memory())
#define error_prefix(...) error_assume(true, error_prefix(__VA_ARGS__))
#define error_locate(site) error_assume(true, error_locate(site))
#define error_null(...) error_assume(true, error_null(__VA_ARGS__))
#define error_check_handle(site, handle, what) error_assume(!(handle), error_check_handle(site, handle, what))
#endif

#endif

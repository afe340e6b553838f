#define ERROR_DEFINITIONS
#include "base/error.h"

#include "base/text.h"
#include "os/process.h"
#include "os/thread.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

struct failure {
    atomic_size_t references;
    uint64_t sequence;
    ferry_status status;
    bool located;
    size_t cause_length; /* where a note about a NULL handle starts, or 0: only the latest note is kept */
    char *text;
};

/* This error is static, because reporting it must not need memory. */
static char no_memory_text[] = "the host is out of memory";
static failure no_memory = {.status = FERRY_ERR_OUT_OF_MEMORY, .text = no_memory_text};

static _Thread_local failure *current;
/* The sequence number of the failure that a wait last returned to this thread. */
static _Thread_local uint64_t collected = UINT64_MAX;

failure *failure_retain(failure *cause)
{
    if (cause && cause != &no_memory)
        atomic_fetch_add_explicit(&cause->references, 1, memory_order_relaxed);
    return cause;
}

void failure_release(failure *cause)
{
    if (cause && cause != &no_memory && atomic_fetch_sub(&cause->references, 1) == 1) {
        free(cause->text);
        free(cause);
    }
}

bool failure_precedes(const failure *first, const failure *second)
{
    return first->sequence < second->sequence;
}

static void release_at_thread_exit(void *last)
{
    current = NULL;
    failure_release(last);
}

void error_restore(failure *captured)
{
    static os_thread_slot slot = {.destroy = release_at_thread_exit};
    const bool changes = captured != current;
    failure_release(current);
    current = captured;
    if (changes)
        os_thread_slot_set(&slot, captured);
}

failure *error_capture(void)
{
    return failure_retain(current);
}

ferry_status error_raise(failure *cause)
{
    if (!cause)
        return FERRY_OK;
    const ferry_status status = cause->status;
    collected = cause->sequence == collected ? UINT64_MAX : collected;
    error_restore(failure_retain(cause));
    return status;
}

ferry_status error_out_of_host_memory(void)
{
    return error_raise(&no_memory);
}

void *calloc_or_error(size_t bytes)
{
    void *made = calloc(1, bytes);
    if (!made)
        error_out_of_host_memory();
    return made;
}

/* Makes `message` this thread's error, with the status and marks of `model`. */
static ferry_status publish(text *message, const failure *model)
{
    static _Atomic uint64_t failures_made;
    failure *made = message->failed ? NULL : malloc(sizeof *made);
    if (!made) {
        text_free(message);
        return error_out_of_host_memory();
    }
    atomic_init(&made->references, 1);
    made->sequence = ++failures_made;
    made->status = model->status;
    made->located = model->located;
    made->cause_length = model->cause_length;
    made->text = message->characters;
    error_restore(made);
    return made->status;
}

ferry_status error_set_list(ferry_status status, const char *format, va_list arguments)
{
    text message = {0};
    text_format_list(&message, format, arguments);
    /* A library passes an error on to its stream with the same text. If that already has a call site, the wait must not
     * add its own. */
    if (current && strcmp(text_view(&message), current->text) == 0)
        return publish(
            &message, &(failure){.status = status, .located = current->located, .cause_length = current->cause_length});
    return publish(&message, &(failure){.status = status});
}

ferry_status error_set(ferry_status status, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    status = error_set_list(status, format, arguments);
    va_end(arguments);
    return status;
}

ferry_status error_prefix(const char *format, ...)
{
    if (!current || current->located)
        return ferry_last_status();
    text message = {0};
    va_list arguments;
    va_start(arguments, format);
    text_format_list(&message, format, arguments);
    va_end(arguments);
    text_add(&message, current->text);
    return publish(&message, current);
}

static void add_site(text *message, ferry_site site)
{
    if (site.file)
        text_format(message, "%s:%d: ", site.file, site.line);
}

ferry_status error_locate(ferry_site site)
{
    if (!current || current->located || !site.file)
        return ferry_last_status();
    text message = {0};
    add_site(&message, site);
    text_add(&message, current->text);
    const bool was_collected = current->sequence == collected;
    const ferry_status status = publish(&message, &(failure){.status = current->status, .located = true});
    return was_collected ? error_collected(status) : status;
}

ferry_status error_collected(ferry_status status)
{
    if (status != FERRY_OK)
        collected = current->sequence;
    return status;
}

/* An error that a wait returned cannot be why a handle is NULL, unless it was itself about the same NULL. */
static bool may_explain_null(const char *what)
{
    return current && (current->sequence != collected ||
                       (current->cause_length > 0 && strstr(current->text + current->cause_length, what)));
}

ferry_status error_null(ferry_site site, const char *what, ...)
{
    char subject[256];
    va_list arguments;
    va_start(arguments, what);
    (void)vsnprintf(subject, sizeof subject, what, arguments); /* NOLINT(clang-analyzer-valist.Uninitialized) */
    va_end(arguments);
    text message = {0};
    const bool has_cause = may_explain_null(subject);
    failure model = {.status = FERRY_ERR_INVALID, .located = has_cause || site.file};
    if (has_cause) {
        model.status = current->status;
        model.cause_length = current->cause_length ? current->cause_length : strlen(current->text);
        text_add_bytes(&message, current->text, model.cause_length);
        text_add(&message, "\n");
    }
    add_site(&message, site);
    text_format(&message, has_cause ? "after that, %s is NULL" : "%s is NULL", subject);
    return publish(&message, &model);
}

ferry_status error_check_handle(ferry_site site, const void *handle, const char *what)
{
    if (os_is_forked_child()) {
        error_set(FERRY_ERR_FORKED, "this process was forked after OpenCL started, and drivers do not survive a fork. "
                                    "Fork before the first ferry_open, or exec in the child.");
        return error_locate(site);
    }
    return handle ? FERRY_OK : error_null(site, "%s", what);
}

const char *ferry_last_error(void)
{
    return current ? current->text : "";
}

ferry_status ferry_last_status(void)
{
    return current ? current->status : FERRY_OK;
}

ferry_status ferry_set_error_at(ferry_site site, ferry_status status, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    error_set_list(status, format ? format : "failed", arguments);
    va_end(arguments);
    return error_locate(site);
}

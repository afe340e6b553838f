/* Host functions in stream order. */
#include "stream/command.h"

#include <ferry/stream.h>

typedef struct {
    command header;
    ferry_status (*function)(void *user);
    void (*clean_up)(void *user);
    void *user;
} call_command;

static ferry_status run_function(command *self, command_turn *turn)
{
    if (!turn->on_worker)
        return FERRY_PENDING;
    const call_command *call = (const call_command *)self;
    turn->finished = true;

    error_restore(NULL);
    const ferry_status returned = call->function(call->user);
    if (returned == FERRY_OK)
        return FERRY_OK;
    /* A wait must never take the function's status for its own timeout. */
    const ferry_status status = returned == FERRY_PENDING ? FERRY_ERR_USER : returned;
    if (ferry_last_status() == FERRY_OK)
        return error_set(status, "the host function returned %s", ferry_status_name(returned));
    return error_set(status, "the host function failed: %s", ferry_last_error());
}

static ferry_status run_clean_up(command *self, command_turn *turn)
{
    if (!turn->on_worker)
        return FERRY_PENDING;
    const call_command *call = (const call_command *)self;
    turn->finished = true;
    call->clean_up(call->user);
    return FERRY_OK;
}

static ferry_status enqueue_call(ferry_stream *stream, call_command *call)
{
    const ferry_site site = call->header.site;
    const ferry_status status = stream_check(site, stream);
    if (status != FERRY_OK)
        return status;
    if (!call->function && !call->clean_up) {
        error_set(FERRY_ERR_INVALID, "the host function is NULL");
        return stream_refuse(site, stream);
    }
    return stream_enqueue(stream, &call->header);
}

ferry_status ferry_call_at(ferry_site site, ferry_stream *stream, ferry_status (*function)(void *user), void *user)
{
    static const command_type type = {
        .run = run_function, .holds_back = true, .kind = COMMAND_HOST_FUNCTION, .label = "host function"};
    call_command call = {
        .header = {.type = &type, .bytes = sizeof call, .site = site}, .function = function, .user = user};
    return enqueue_call(stream, &call);
}

ferry_status ferry_defer_at(ferry_site site, ferry_stream *stream, void (*clean_up)(void *user), void *user)
{
    static const command_type type = {
        .run = run_clean_up,
        .holds_back = true,
        .runs_after_failure = true,
        .kind = COMMAND_HOST_FUNCTION,
        .label = "clean-up",
    };
    call_command call = {
        .header = {.type = &type, .bytes = sizeof call, .site = site}, .clean_up = clean_up, .user = user};
    return enqueue_call(stream, &call);
}

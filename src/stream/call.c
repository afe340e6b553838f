/* Host functions in stream order. */
#include "stream/command.h"
#include "stream/state.h"

#include <ferry/stream.h>

typedef struct {
    ferry_status (*function)(void *user);
    void (*clean_up)(void *user);
    void *user;
} call_body;

static ferry_status run_function(const command *self, command_turn *turn)
{
    if (!turn->on_worker)
        return FERRY_PENDING;
    const call_body *call = self->body;
    turn->finished = turn->stream->runs_host_function = true;
    turn_pause(turn);
    ferry_status returned = FERRY_OK;
    if (call->function) {
        error_restore(NULL);
        returned = call->function(call->user);
    } else {
        call->clean_up(call->user);
    }
    turn->stream->runs_host_function = false;
    if (turn_resume(turn, returned) == FERRY_OK)
        return FERRY_OK;
    /* A wait must never take the function's status for its own timeout. */
    const ferry_status status = returned == FERRY_PENDING ? FERRY_ERR_USER : returned;
    if (ferry_last_status() == FERRY_OK)
        return error_set(status, "the host function returned %s", ferry_status_name(returned));
    return error_set(status, "the host function failed: %s", ferry_last_error());
}

writer_kind call_writer_kind(const command *record)
{
    const call_body *call = record->type->run == run_function ? record->body : NULL;
    return call && !os_is_on_this_stack(call->user) ? WRITER_ANY : WRITER_HAS_STACK;
}

static ferry_status enqueue_call(ferry_site site, ferry_stream *stream, const command_type *type, call_body call)
{
    if (stream_check(site, stream) != FERRY_OK)
        return ferry_last_status();
    if (!call.function && !call.clean_up) {
        error_set(FERRY_ERR_INVALID, "the host function is NULL");
        return stream_refuse(site, stream);
    }
    return stream_enqueue(stream, &(command){.type = type, .site = site, .body = &call, .body_bytes = sizeof call});
}

ferry_status ferry_call_at(ferry_site site, ferry_stream *stream, ferry_status (*function)(void *user), void *user)
{
    static const command_type type = {
        .run = run_function, .holds_back = true, .kind = COMMAND_HOST_FUNCTION, .label = "host function"};
    return enqueue_call(site, stream, &type, (call_body){.function = function, .user = user});
}

ferry_status ferry_defer_at(ferry_site site, ferry_stream *stream, void (*clean_up)(void *user), void *user)
{
    static const command_type type = {
        .run = run_function,
        .holds_back = true,
        .runs_after_failure = true,
        .cleans_up = true,
        .kind = COMMAND_HOST_FUNCTION,
        .label = "clean-up",
    };
    return enqueue_call(site, stream, &type, (call_body){.clean_up = clean_up, .user = user});
}

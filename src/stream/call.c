/* Host functions in stream order. */
#include "stream/command.h"
#include "stream/state.h"

#include <ferry/stream.h>

typedef struct {

    ferry_status (*function)(void *user);
    void (*clean_up)(void *user);
    void *user;
} call_body;

/* False off the worker. */
static bool enter_user_code(command_turn *turn)
{
    turn->finished = turn->on_worker;
    if (turn->on_worker)
        turn->stream->runs_host_function = true;
    return turn_pause(turn);
}

static void leave_user_code(const command_turn *turn)
{
    turn->stream->runs_host_function = false;
    turn_resume(turn, FERRY_OK);
}

static ferry_status run_function(const command *self, command_turn *turn)
{
    if (!enter_user_code(turn))
        return FERRY_PENDING;
    const call_body *call = self->body;

    error_restore(NULL);
    const ferry_status returned = call->function(call->user);
    leave_user_code(turn);
    if (returned == FERRY_OK)
        return FERRY_OK;
    /* A wait must never take the function's status for its own timeout. */
    const ferry_status status = returned == FERRY_PENDING ? FERRY_ERR_USER : returned;
    if (ferry_last_status() == FERRY_OK)
        return error_set(status, "the host function returned %s", ferry_status_name(returned));
    return error_set(status, "the host function failed: %s", ferry_last_error());
}

static ferry_status run_clean_up(const command *self, command_turn *turn)
{
    if (!enter_user_code(turn))
        return FERRY_PENDING;
    const call_body *call = self->body;
    call->clean_up(call->user);
    leave_user_code(turn);
    return FERRY_OK;
}

static ferry_status enqueue_call(ferry_site site, ferry_stream *stream, const command_type *type, call_body call)
{
    const ferry_status status = stream_check(site, stream);
    if (status != FERRY_OK)
        return status;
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
        .run = run_clean_up,
        .holds_back = true,
        .runs_after_failure = true,
        .cleans_up = true,
        .kind = COMMAND_HOST_FUNCTION,
        .label = "clean-up",
    };
    return enqueue_call(site, stream, &type, (call_body){.clean_up = clean_up, .user = user});
}

/* Fork and join: a branch is a stream that starts behind its trunk, and that the trunk later waits for. */
#include "os/clock.h"
#include "stream/progress.h"
#include "stream/state.h"

bool point_is_joined_into(stream_point point, const ferry_stream *trunk)
{
    return trunk && point.stream->trunk == trunk && point.number <= point.stream->joined;
}

ferry_stream *ferry_stream_branch_at(ferry_site site, ferry_stream *trunk)
{
    ferry_event *start = ferry_record_at(site, trunk);
    if (!start)
        return NULL;
    ferry_stream *branch = streams_take(site, trunk->device, trunk);
    if (branch) {
        branch->trunk = trunk;
        ferry_after_at(site, branch, start); /* a failure sticks to the branch */
    } else {
        stream_refuse(site, trunk);
    }
    ferry_event_release(start);
    return branch;
}

/* Without an event, only waiting here keeps the order. */
static ferry_status join_by_waiting(ferry_site site, ferry_stream *branch)
{
    failure *cause = error_capture();
    point_wait((stream_point){branch, branch->submitted}, OS_NEVER);
    error_restore(cause);
    return stream_refuse(site, branch->trunk);
}

ferry_status ferry_stream_join_at(ferry_site site, ferry_stream *branch)
{
    if (stream_check(site, branch) != FERRY_OK)
        return ferry_last_status();
    if (!branch->trunk)
        return ferry_set_error_at(site, FERRY_ERR_INVALID,
                                  "the stream is not from ferry_stream_branch. Order it with ferry_after.");
    if (stream_check(site, branch->trunk) != FERRY_OK)
        return ferry_set_error_at(site, FERRY_ERR_INVALID, "the branch's trunk was released. Join first.");

    ferry_event *end = ferry_record_at(site, branch);
    const bool queued = end && event_enqueue_after(site, branch->trunk, end, true) == FERRY_OK;
    const ferry_status status = queued ? FERRY_OK : join_by_waiting(site, branch);
    ferry_event_release(end);

    os_lock(&branch->lock);
    branch->joined = branch->submitted;
    branch->is_joined = true;
    streams_put_released(branch);
    os_unlock(&branch->lock);
    return status;
}

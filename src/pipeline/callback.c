#include "pipeline/callback.h"

ferry_status callback_check(failure *earlier, const char *name, ferry_status returned)
{
    failure *latest = error_capture();
    const bool gave_reason = latest != earlier && ferry_last_status() == returned;
    failure_release(latest);
    failure_release(earlier);
    if (returned == FERRY_OK || (gave_reason && returned != FERRY_PENDING))
        return returned;
    /* A wait must never take the function's status for its own timeout. */
    return error_set(returned == FERRY_PENDING ? FERRY_ERR_USER : returned, "the function .%s returned %s", name,
                     ferry_status_name(returned));
}

#include "pipeline/callback.h"

ferry_status callback_check(failure *earlier, const char *name, ferry_status returned)
{
    failure *latest = error_capture();
    const bool has_set_error = latest != earlier && ferry_last_status() == returned;
    failure_release(latest);
    failure_release(earlier);
    if (returned == FERRY_OK || (has_set_error && returned != FERRY_PENDING))
        return returned;
    /* FERRY_PENDING becomes an error, so that a wait never mistakes it for its own timeout. */
    return error_set(returned == FERRY_PENDING ? FERRY_ERR_USER : returned, "the function .%s returned %s", name,
                     ferry_status_name(returned));
}

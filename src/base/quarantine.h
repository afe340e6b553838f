/* A late free for what a public handle points to. The object is marked as released and stays readable for a while, so
 * that a call with a stale handle is refused, and does not reach a newer object at the same address. */
#ifndef FERRY_BASE_QUARANTINE_H
#define FERRY_BASE_QUARANTINE_H

#include "base/error.h"

enum {
    QUARANTINED_HANDLES = 256
};

/* Frees memory from malloc once so many more have come. Thread-safe. */
void quarantine_handle(void *handle);

/* error_check_handle, for a handle that may also have been released. */
static inline ferry_status handle_check(ferry_site site, const void *handle, bool is_released, const char *what)
{
    const ferry_status status = error_check_handle(site, handle, what);
    if (status != FERRY_OK || !is_released)
        return status;
    return ferry_set_error_at(site, FERRY_ERR_INVALID, "%s was released, or its device was closed", what);
}

#endif

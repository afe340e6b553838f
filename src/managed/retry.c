/* Runs an operation that migrates data as a series of attempts, and waits for blocking commands between them, with no
 * lock held. region.h explains why. */
#include "managed/region.h"
#include "os/clock.h"
#include "stream/progress.h"

static ferry_status attempt_once(attempt *current, ferry_status (*step)(attempt *current, void *goal), void *goal)
{
    managed_set *set = current->set;
    os_lock(&set->lock);
    while (set->is_attempting)
        os_wait(&set->attempt_ended, &set->lock);
    set->is_attempting = true;

    /* A step releases the lock while it moves data, and commands that need no migration go on meanwhile. So only a step
     * that finds nothing left to do has seen a consistent state. */
    ferry_status status;
    do {
        status = step(current, goal);
    } while (status == FERRY_PENDING && !current->blocked_by.stream);

    set->is_attempting = false;
    os_wake_one(&set->attempt_ended);
    os_unlock(&set->lock);
    return status;
}

ferry_status attempt_until_done(managed_set *set, ferry_status (*step)(attempt *current, void *goal), void *goal)
{
    for (;;) {
        attempt current = {.set = set, .may_move = true};
        const ferry_status status = attempt_once(&current, step, goal);
        if (status != FERRY_PENDING)
            return status;
        point_wait(current.blocked_by, OS_NEVER);
    }
}

bool attempt_is_blocked(attempt *current, span pages, bool writes)
{
    EACH_PAGE_RANGE (item, pages) {
        if (resource_list_conflicts(&item->prepared, NULL, writes, &current->blocked_by, 1) > 0)
            return true;
    }
    return false;
}

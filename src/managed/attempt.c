#include "managed/region.h"
#include "os/clock.h"
#include "stream/progress.h"

static ferry_status attempt_once(attempt *trial, ferry_status (*step)(attempt *trial, void *goal), void *goal)
{
    managed_set *set = trial->set;
    os_lock(&set->lock);
    while (set->is_attempting)
        os_wait(&set->attempt_ended, &set->lock);
    set->is_attempting = true;

    /* A step gives up the lock to move data, and commands that need no move go on meanwhile. So only a step that finds
     * nothing left to do has seen the whole state at once. */
    ferry_status status;
    do {
        status = step(trial, goal);
    } while (status == FERRY_PENDING && !trial->in_the_way.stream);

    set->is_attempting = false;
    os_wake_one(&set->attempt_ended);
    os_unlock(&set->lock);
    return status;
}

ferry_status attempt_until_done(managed_set *set, ferry_status (*step)(attempt *trial, void *goal), void *goal)
{
    for (;;) {
        attempt trial = {.set = set, .may_move = true};
        const ferry_status status = attempt_once(&trial, step, goal);
        if (status != FERRY_PENDING)
            return status;
        point_wait(trial.in_the_way, OS_NEVER);
    }
}

bool attempt_is_blocked(attempt *trial, span cells, bool writes)
{
    EACH_CELL (item, cells) {
        if (resource_list_conflicts(&item->prepared, NULL, writes, &trial->in_the_way, 1) > 0)
            return true;
    }
    return false;
}

/* The scheduler divides a range of items into pieces for the members of a team. If their speeds are known, each gets
 * one piece. Otherwise a member asks for another piece whenever it finishes one, and the size follows its measured
 * speed. The caller does the locking and passes in the time, so this can be tested without devices. */
#ifndef FERRY_MULTI_SCHEDULER_H
#define FERRY_MULTI_SCHEDULER_H

#include "multi/shares.h"

typedef enum {
    SCHEDULE_STATIC,   /* one piece each */
    SCHEDULE_ADAPTIVE, /* pieces grow while speeds are unknown, then shrink so that all finish together */
    SCHEDULE_UNEVEN    /* the same with small pieces, since one piece's speed says little of the next */
} schedule_kind;

typedef struct {
    item_range piece; /* empty once the member has stopped */
    double started;
    double speed; /* in its previous piece; 0 during the first */
} member_assignment;

typedef struct {
    schedule_kind schedule;
    size_t count;
    size_t multiple;
    size_t least; /* the fewest items in a piece */
    item_range left;
    member_assignment assignments[FERRY_MAX_MEMBERS];
} item_scheduler;

/* Gives a first piece, which may be empty, to each member that has a share. Times count from now. */
item_scheduler scheduler_begin(schedule_kind schedule, const share_table *shares, item_range whole, size_t multiple);

/* Call this when the member has finished its piece. Returns its next piece, which is empty if the others would finish
 * sooner without it. */
item_range scheduler_next(item_scheduler *scheduler, size_t member, double now);

/* Takes the member out of the run, and returns its unfinished piece. */
item_range scheduler_drop(item_scheduler *scheduler, size_t member);

#endif

#include "multi/scheduler.h"

#include "base/numbers.h"

/* A member that is a thousand times slower than the rest still finishes its first piece early. */
#define FIRST_PIECE_DIVISOR 4096
#define GROWTH 4
#define UNEVEN_PIECES 32 /* the fewest pieces for each member */
/* A piece ends with a wait, which costs tens of microseconds. */
#define SHORTEST_PIECE_SECONDS 1e-3
/* The shortest piece, as a fraction of the run so far. A device takes as long for a few costly items as for a full wave
 * of them, so ever smaller pieces at the end would lose more than an even finish gains. */
#define SHORTEST_UNEVEN_SHARE (1.0 / 16)

static item_range take(item_scheduler *scheduler, size_t items)
{
    const size_t size =
        smaller(range_size(scheduler->left), larger(items / scheduler->multiple, 1) * scheduler->multiple);
    scheduler->left.first += size;
    return (item_range){scheduler->left.first - size, scheduler->left.first};
}

item_scheduler scheduler_begin(schedule_kind schedule, const share_table *shares, item_range whole, size_t multiple)
{
    item_scheduler scheduler = {
        .schedule = schedule,
        .count = range_size(whole),
        .multiple = multiple,
        .least = larger(multiple, range_size(whole) / FIRST_PIECE_DIVISOR),
        .left = schedule == SCHEDULE_STATIC ? (item_range){whole.end, whole.end} : whole,
    };
    for (size_t m = 0; m < FERRY_MAX_MEMBERS; m++) {
        if (shares->of[m] > 0)
            scheduler.assignments[m].piece = schedule == SCHEDULE_STATIC ? shares_cut(shares, m, whole, multiple)
                                                                         : take(&scheduler, scheduler.least);
    }
    return scheduler;
}

/* An upper bound on the member's speed, given that it has not finished its piece yet. */
static double speed_bound(const member_assignment *assignment, double now)
{
    const double shortest_time = 1e-9;
    return (double)range_size(assignment->piece) / (now - assignment->started + shortest_time);
}

static double speed_of_others(const item_scheduler *scheduler, size_t member, double now)
{
    double total = 0;
    for (size_t m = 0; m < FERRY_MAX_MEMBERS; m++) {
        const member_assignment *assignment = &scheduler->assignments[m];
        if (m != member)
            total += assignment->speed > 0 ? lesser(assignment->speed, speed_bound(assignment, now))
                                           : speed_bound(assignment, now);
    }
    return total;
}

/* Leaves enough to make up for an estimate that was wrong, unless the others could not help much anyway. */
static double size_for_adaptive(const item_scheduler *scheduler, const member_assignment *assignment, double share)
{
    const double fair = share * (double)range_size(scheduler->left);
    return greater(fair * (share > 0.9 ? 0.9 : 0.5), lesser(fair, assignment->speed * SHORTEST_PIECE_SECONDS));
}

static double size_for_uneven(const item_scheduler *scheduler, const member_assignment *assignment, double share)
{
    const double shortest = greater(SHORTEST_PIECE_SECONDS, assignment->started * SHORTEST_UNEVEN_SHARE);
    const double size = greater(share * (double)range_size(scheduler->left) / 4, assignment->speed * shortest);
    return lesser(size, share * (double)scheduler->count / UNEVEN_PIECES);
}

static size_t next_size(const item_scheduler *scheduler, const member_assignment *assignment, double others)
{
    const double share = assignment->speed / (assignment->speed + others);
    const bool is_uneven = scheduler->schedule == SCHEDULE_UNEVEN;
    const double wanted =
        is_uneven ? size_for_uneven(scheduler, assignment, share) : size_for_adaptive(scheduler, assignment, share);
    const double most = lesser(GROWTH * (double)range_size(assignment->piece), (double)(SIZE_MAX / 4));
    const size_t size = larger(scheduler->least, (size_t)lesser(wanted, most));
    /* The nearest power of two is likely to be whole waves of blocks. */
    return is_uneven ? power_of_two_down(size + size / 3) : size;
}

item_range scheduler_next(item_scheduler *scheduler, size_t member, double now)
{
    member_assignment *assignment = &scheduler->assignments[member];
    const bool was_first = assignment->speed == 0;
    assignment->speed = speed_bound(assignment, now);
    assignment->started = now;
    const double others = speed_of_others(scheduler, member, now);
    const size_t left = range_size(scheduler->left);
    /* A first piece may include compilation, so its slow speed drops a member only near the end of the run. */
    const double allowance = was_first ? GROWTH : 1;
    const bool would_finish_last = others > assignment->speed && (double)smaller(scheduler->least, left) * others >
                                                                     allowance * (double)left * assignment->speed;
    if (left == 0 || would_finish_last)
        scheduler_drop(scheduler, member);
    else
        assignment->piece = take(scheduler, others > 0 ? next_size(scheduler, assignment, others) : left);
    return assignment->piece;
}

item_range scheduler_drop(item_scheduler *scheduler, size_t member)
{
    const item_range piece = scheduler->assignments[member].piece;
    scheduler->assignments[member].piece = (item_range){0, 0};
    return piece;
}

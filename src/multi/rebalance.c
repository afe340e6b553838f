/* Moves the rows of a team's spread arrays between its members, to match their measured speeds or after one is lost.
 * The new bands are allocated and filled before the old ones are freed, so a failure changes nothing. */
#include "multi/spread.h"

#include <string.h>

/* A smaller change in any member's share is noise, and not worth a move. */
#define LEAST_CHANGE 0.02

static ferry_spread *spread_at(list_link *link)
{
    return CONTAINER_OF(link, ferry_spread, link);
}

static void copy_to_moved(ferry_site site, const ferry_spread *spread)
{
    const ferry_team *team = spread->team;
    for (size_t to = 0; to < team->size; to++) {
        for (size_t from = 0; from < team->size; from++) {
            if (!team->members[from].info.loss)
                band_copy(site, team->members[to].info.stream, spread, &spread->moved[to], &spread->bands[from]);
        }
    }
}

static void adopt_moved(ferry_spread *spread)
{
    for (size_t m = 0; m < spread->team->size; m++)
        spread->has_lost_rows |= spread->team->members[m].info.loss && range_size(spread->bands[m].own) > 0;
    bands_free(spread->bands);
    memcpy(spread->bands, spread->moved, sizeof spread->bands);
    memset(spread->moved, 0, sizeof spread->moved);
}

/* Moves every array or none, since a step needs them split alike. The team is idle. */
static ferry_status move_all(ferry_site site, ferry_team *team, const share_table *shares)
{
    ferry_status status = FERRY_OK;
    for (list_link *link = team->spreads.first; link && status == FERRY_OK; link = link->next)
        status = bands_allocate(site, spread_at(link), shares, spread_at(link)->moved);
    for (list_link *link = team->spreads.first; link && status == FERRY_OK; link = link->next)
        copy_to_moved(site, spread_at(link));
    if (status == FERRY_OK)
        status = members_wait(site, team);

    for (list_link *link = team->spreads.first; link; link = link->next) {
        if (status == FERRY_OK)
            adopt_moved(spread_at(link));
        else
            bands_free(spread_at(link)->moved);
    }
    if (status != FERRY_OK)
        return status;
    team->bands = *shares;
    for (size_t m = 0; m < team->size; m++)
        team->members[m].timer = (step_timer){0};
    return FERRY_OK;
}

static bool has_lost_share(const ferry_team *team)
{
    for (size_t m = 0; m < team->size; m++) {
        if (team->members[m].info.loss && team->bands.of[m] > 0)
            return true;
    }
    return false;
}

ferry_status rebalance_after_loss(ferry_site site, ferry_team *team)
{
    if (!has_lost_share(team))
        return FERRY_OK;
    share_table shares;
    if (members_wait(site, team) != FERRY_OK || members_read_weights(team, NULL, &shares) != FERRY_OK)
        return ferry_last_status();
    shares = members_guess_speeds(team);
    return move_all(site, team, &shares);
}

/* All zero if no step has been measured. */
static share_table measured_speeds(const ferry_team *team)
{
    share_table speeds = {0};
    double rows = 0;
    double span = 0;
    for (size_t m = 0; m < team->size; m++) {
        const step_totals *totals = &team->members[m].timer.since_move;
        speeds.of[m] = totals->busy > 0 ? totals->rows / totals->busy : 0;
        rows += totals->rows;
        span = totals->span > span ? totals->span : span;
    }
    shares_drop_negligible(&speeds);
    /* If the halo exchanges cost more than the other members contribute, the fastest does better alone. */
    if (speeds.of[shares_largest(&speeds)] * span > rows)
        shares_drop_below(&speeds, 1);
    return speeds;
}

static bool differ(const share_table *a, const share_table *b, double by)
{
    for (size_t m = 0; m < FERRY_MAX_MEMBERS; m++) {
        const double change = a->of[m] / shares_total(a) - b->of[m] / shares_total(b);
        if (change > by || change < -by || (a->of[m] > 0) != (b->of[m] > 0))
            return true;
    }
    return false;
}

static ferry_status rebalance(ferry_site site, ferry_team *team, const double *weights)
{
    share_table shares;
    if (members_wait(site, team) != FERRY_OK || members_read_weights(team, weights, &shares) != FERRY_OK)
        return ferry_last_status();
    if (!weights && has_lost_share(team))
        return rebalance_after_loss(site, team);
    if (!weights)
        shares = measured_speeds(team);
    if (shares_total(&shares) == 0 || !differ(&shares, &team->bands, weights ? 0 : LEAST_CHANGE))
        return FERRY_OK;
    return move_all(site, team, &shares);
}

ferry_status ferry_team_rebalance_at(ferry_site site, ferry_team *team, const double *shares)
{
    const ferry_status status = team_enter(site, team);
    return status == FERRY_OK ? team_leave(site, team, rebalance(site, team, shares)) : status;
}

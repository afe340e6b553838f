/* A team's members: their weights, their failures, and waiting for them. */
#include "multi/spread.h"
#include "multi/team.h"

#include <math.h>
#include <string.h>

ferry_status member_prefix_error(ferry_site site, const ferry_team *team, size_t member)
{
    const ferry_member *info = &team->members[member].info;
    return ferry_set_error_at(site, ferry_last_status(), "team member %zu (%s) %s: %s", member,
                              ferry_device_describe_at(FERRY_NOWHERE, info->device)->name,
                              info->loss ? "was lost" : "failed", ferry_last_error());
}

/* An error may have come from a neighbour, and a dead driver may only have refused one call. The reliable test is
 * whether the device can still complete an event. */
bool member_note_loss(team_member *member)
{
    if (member->info.loss)
        return false;
    ferry_event_release(ferry_record_at(FERRY_NOWHERE, member->info.stream));
    if (ferry_wait_at(FERRY_NOWHERE, member->info.stream) != FERRY_ERR_DEVICE_LOST)
        return false;
    member->loss = strdup(ferry_last_error());
    member->info.loss = member->loss ? member->loss : "the device is lost";
    return true;
}

ferry_status members_read_weights(const ferry_team *team, const double *weights, share_table *shares)
{
    *shares = (share_table){0};
    const char *loss = NULL;
    for (size_t m = 0; m < team->size; m++) {
        const double weight = weights ? weights[m] : 1;
        if (!(weight >= 0) || !isfinite(weight * FERRY_MAX_MEMBERS))
            return error_set(FERRY_ERR_INVALID, "member %zu's share is negative or not finite.", m);
        if (!team->members[m].info.loss)
            shares->of[m] = weight;
        else if (weight > 0)
            loss = team->members[m].info.loss;
    }
    if (shares_total(shares) > 0)
        return FERRY_OK;
    if (loss)
        return error_set(FERRY_ERR_DEVICE_LOST, "every team member that could do the work is lost: %s", loss);
    return error_set(FERRY_ERR_INVALID, "every member's share is 0.");
}

share_table members_guess_speeds(const ferry_team *team)
{
    const double gpu_lanes = 64;
    const double usual_mhz = 1000;
    share_table speeds = {0};
    for (size_t m = 0; m < team->size; m++) {
        const ferry_device_info *info = ferry_device_describe_at(FERRY_NOWHERE, team->members[m].info.device);
        const double lanes = info->kind == FERRY_SIMULATOR ? 1e-3 : info->kind == FERRY_CPU ? 8 : gpu_lanes;
        if (!team->members[m].info.loss)
            speeds.of[m] =
                lanes * (info->compute_units + !info->compute_units) * (info->clock_mhz ? info->clock_mhz : usual_mhz);
    }
    shares_drop_negligible(&speeds);
    return speeds;
}

void members_report(ferry_team *team, const share_table *items, const share_table *busy_seconds)
{
    const double slowest = busy_seconds->of[shares_largest(busy_seconds)];
    for (size_t m = 0; m < team->size; m++) {
        ferry_member *info = &team->members[m].info;
        info->share = items->of[m] > 0 ? items->of[m] / shares_total(items) : 0;
        info->busy_seconds = busy_seconds->of[m];
        info->waited_seconds = items->of[m] > 0 ? slowest - busy_seconds->of[m] : 0;
    }
}

static void report_steps(ferry_team *team)
{
    share_table rows = {0};
    share_table busy = {0};
    for (size_t m = 0; m < team->size; m++) {
        step_timer *timer = &team->members[m].timer;
        step_timer_finish(timer);
        rows.of[m] = timer->since_wait.rows;
        busy.of[m] = timer->since_wait.busy;
        timer->since_wait = (step_totals){0};
    }
    if (shares_total(&rows) > 0)
        members_report(team, &rows, &busy);
}

/* A new reference to the first failure of its two streams. */
static failure *wait_for_member(const team_member *member)
{
    failure *halo_failure = ferry_wait_at(FERRY_NOWHERE, member->halo_stream) == FERRY_OK ? NULL : error_capture();
    if (ferry_wait_at(FERRY_NOWHERE, member->info.stream) == FERRY_OK)
        return halo_failure;
    failure_release(halo_failure);
    return error_capture();
}

static void store_member_error(ferry_site site, ferry_team *team, size_t member)
{
    member_prefix_error(site, team, member);
    failure_release(team->failed);
    team->failed = error_capture();
}

ferry_status members_wait(ferry_site site, ferry_team *team)
{
    failure *earlier = error_capture();
    bool found_loss = false;
    for (size_t m = 0; m < team->size; m++) {
        team_member *member = &team->members[m];
        failure *cause = wait_for_member(member);
        /* Events pass a loss on to the neighbours, so the loss is reported in preference to their errors. */
        if (cause && member_note_loss(member)) {
            if (!found_loss)
                store_member_error(site, team, m);
            found_loss = true;
        } else if (cause && !member->info.loss && !team->failed) {
            error_raise(cause);
            store_member_error(site, team, m);
        }
        failure_release(cause);
    }
    report_steps(team);
    for (list_link *link = team->spreads.first; link; link = link->next)
        spread_forget_events(CONTAINER_OF(link, ferry_spread, link));

    error_restore(earlier);
    const ferry_status status = error_collected(error_raise(team->failed));
    failure_release(team->failed);
    team->failed = NULL;
    return status;
}

/* Opens and closes teams. */
#include "multi/team.h"

#include "base/numbers.h"
#include "multi/spread.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

_Thread_local const ferry_team *team_of_thread;

ferry_status team_enter(ferry_site site, ferry_team *team)
{
    const ferry_status status = error_check_handle(site, team, "the team");
    if (status != FERRY_OK)
        return status;
    if (team_of_thread)
        return ferry_set_error_at(site, FERRY_ERR_INVALID,
                                  "a team's work cannot use a team. Queue kernels on chunk->stream, and return.");
    os_lock(&team->lock);
    team_of_thread = team;
    return FERRY_OK;
}

ferry_status team_leave(ferry_site site, ferry_team *team, ferry_status status)
{
    team_of_thread = NULL;
    os_unlock(&team->lock);
    return status == FERRY_OK ? FERRY_OK : error_locate(site);
}

/* Returns the first failure, which is `status` if that is one. */
static ferry_status destroy(ferry_site site, ferry_team *team, ferry_status status)
{
    failure *kept = error_capture();
    for (team_member *member = team->members; member < team->members + team->size; member++) {
        ferry_stream_release(member->info.stream);
        ferry_stream_release(member->halo_stream);
        /* A loss that the team has already reported is not reported again. */
        if (team->owns_devices && ferry_close_at(site, member->info.device) != FERRY_OK && status == FERRY_OK &&
            !member->info.loss) {
            status = ferry_last_status();
            failure_release(kept);
            kept = error_capture();
        }
        free(member->loss);
    }
    error_restore(kept);
    os_mutex_destroy(&team->lock);
    free(team);
    return status;
}

static ferry_team *create(ferry_site site, bool owns_devices)
{
    ferry_team *team = calloc(1, sizeof *team);
    if (!team) {
        error_out_of_host_memory();
        error_locate(site);
        return NULL;
    }
    os_mutex_init(&team->lock);
    team->owns_devices = owns_devices;
    return team;
}

static ferry_status add_member(ferry_site site, ferry_team *team, ferry_device *device)
{
    team_member *member = &team->members[team->size++];
    member->info.device = device;
    member->info.stream = ferry_stream_create_at(site, device);
    member->halo_stream = member->info.stream ? ferry_stream_create_at(site, device) : NULL;
    return member->halo_stream ? FERRY_OK : ferry_last_status();
}

static ferry_team *finish(ferry_site site, ferry_team *team, ferry_status status)
{
    if (status == FERRY_OK) {
        team->bands = members_guess_speeds(team);
        return team;
    }
    error_locate(site);
    if (team)
        destroy(site, team, status);
    return NULL;
}

static ferry_status refuse_size(void)
{
    return error_set(FERRY_ERR_LIMIT, "a team has at most %d members.", FERRY_MAX_MEMBERS);
}

static ferry_status open_member(ferry_site site, ferry_team *team, const char *selector)
{
    if (team->size == FERRY_MAX_MEMBERS)
        return refuse_size();
    ferry_device *device = ferry_open_at(site, selector);
    return device ? add_member(site, team, device) : ferry_last_status();
}

static ferry_status open_selected(ferry_site site, ferry_team *team, const char *selectors)
{
    for (const char *start = selectors;; start++) {
        const size_t length = strcspn(start, "+");
        if (length == 0)
            return error_set(FERRY_ERR_INVALID, "'%s' has an empty selector. Write a team like gpu+cpu or 0+1.",
                             selectors);
        char *selector = strndup(start, length);
        const ferry_status status = selector ? open_member(site, team, selector) : error_out_of_host_memory();
        free(selector);
        start += length;
        if (status != FERRY_OK || !*start)
            return status;
    }
}

static ferry_status open_default(ferry_site site, ferry_team *team)
{
    const char *chosen = getenv("FERRY_DEVICE");
    if (chosen && *chosen)
        return open_member(site, team, NULL);
    size_t count = 0;
    const ferry_device_info *const *devices = ferry_list_devices_at(site, &count);
    ferry_status status = devices ? FERRY_OK : ferry_last_status();
    for (size_t i = 0; devices && i < smaller(count, FERRY_MAX_MEMBERS) && status == FERRY_OK; i++) {
        char selector[24];
        snprintf(selector, sizeof selector, "%zu", i);
        if (i == 0 || devices[i]->kind != FERRY_SIMULATOR)
            status = open_member(site, team, selector);
    }
    return status;
}

ferry_team *ferry_team_open_at(ferry_site site, const char *selectors)
{
    ferry_team *team = create(site, true);
    if (!team)
        return NULL;
    return finish(site, team,
                  selectors && *selectors ? open_selected(site, team, selectors) : open_default(site, team));
}

static ferry_status add_members(ferry_site site, ferry_team *team, ferry_device *const *devices, size_t count)
{
    if (count == 0 || !devices)
        return error_set(FERRY_ERR_INVALID, "a team needs at least one device.");
    ferry_status status = count > FERRY_MAX_MEMBERS ? refuse_size() : FERRY_OK;
    for (size_t m = 0; m < count && status == FERRY_OK; m++)
        status = add_member(site, team, devices[m]);
    return status;
}

ferry_team *ferry_team_adopt_at(ferry_site site, ferry_device *const *devices, size_t count)
{
    ferry_team *team = create(site, false);
    return team ? finish(site, team, add_members(site, team, devices, count)) : NULL;
}

ferry_status ferry_team_close_at(ferry_site site, ferry_team *team)
{
    ferry_status status = team_enter(site, team);
    if (status != FERRY_OK)
        return status;
    status = members_wait(site, team);
    while (team->spreads.first)
        spread_destroy(CONTAINER_OF(team->spreads.first, ferry_spread, link));
    return destroy(site, team, team_leave(site, team, status));
}

ferry_status ferry_team_wait_at(ferry_site site, ferry_team *team)
{
    const ferry_status status = team_enter(site, team);
    return status == FERRY_OK ? team_leave(site, team, members_wait(site, team)) : status;
}

size_t ferry_team_size(const ferry_team *team)
{
    return team ? team->size : 0;
}

const ferry_member *ferry_team_member_at(ferry_site site, const ferry_team *team, size_t index)
{
    if (error_check_handle(site, team, "the team") != FERRY_OK)
        return NULL;
    if (index < team->size)
        return &team->members[index].info;
    ferry_set_error_at(site, FERRY_ERR_INVALID, "there is no member %zu in a team of %zu.", index, team->size);
    return NULL;
}

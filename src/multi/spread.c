/* Spread arrays: their memory, and copies of the whole. */
#include "multi/spread.h"

#include "base/numbers.h"
#include "base/origin.h"

#include <stdlib.h>

item_range band_rows_from(const spread_band *to, const spread_band *from)
{
    return (item_range){larger(to->held.first, from->own.first), smaller(to->held.end, from->own.end)};
}

ferry_status band_copy(ferry_site site, ferry_stream *stream, const ferry_spread *spread, const spread_band *to,
                       const spread_band *from)
{
    const item_range rows = band_rows_from(to, from);
    ferry_status status = FERRY_OK;
    if (range_size(rows) > 0)
        WITH_ORIGIN (ORIGIN_INTERNAL, "the team")
            status = ferry_copy_at(site, stream, band_row(spread, to, rows.first), band_row(spread, from, rows.first),
                                   range_size(rows) * spread->row_bytes);
    return status;
}

ferry_status bands_allocate(ferry_site site, const ferry_spread *spread, const share_table *shares, spread_band *bands)
{
    for (size_t m = 0; m < spread->team->size; m++) {
        const item_range own = shares_cut(shares, m, (item_range){0, spread->rows}, 1);
        if (range_size(own) == 0)
            continue;
        const item_range held = {own.first - smaller(own.first, spread->halo),
                                 smaller(spread->rows, capped_sum(own.end, spread->halo))};
        ferry_device *device = spread->team->members[m].info.device;
        bands[m] = (spread_band){
            .own = own,
            .held = held,
            .memory = ferry_alloc_at(site, device, FERRY_MEM_DEVICE, range_size(held) * spread->row_bytes),
        };
        if (!bands[m].memory) {
            bands_free(bands);
            return member_prefix_error(site, spread->team, m);
        }
    }
    return FERRY_OK;
}

void bands_free(spread_band *bands)
{
    for (size_t m = 0; m < FERRY_MAX_MEMBERS; m++) {
        ferry_free_at(FERRY_NOWHERE, bands[m].memory);
        ferry_event_release(bands[m].halo_filled);
        bands[m] = (spread_band){0};
    }
}

void spread_forget_events(ferry_spread *spread)
{
    for (size_t m = 0; m < FERRY_MAX_MEMBERS; m++) {
        ferry_event_release(spread->bands[m].halo_filled);
        spread->bands[m].halo_filled = NULL;
    }
}

ferry_status spread_check_whole(const ferry_spread *spread)
{
    if (!spread->has_lost_rows)
        return FERRY_OK;
    return error_set(FERRY_ERR_DEVICE_LOST, "a spread array had rows on a device that was lost. Fill it again with "
                                            "ferry_spread_write, and the other members carry on.");
}

void spread_destroy(ferry_spread *spread)
{
    list_remove(&spread->team->spreads, &spread->link);
    bands_free(spread->bands);
    free(spread);
}

static ferry_status create(ferry_site site, ferry_team *team, const ferry_spread_options *given, ferry_spread **made)
{
    ferry_spread_options options;
    if (ferry_read_options_at(site, &options, sizeof options, given) != FERRY_OK)
        return ferry_last_status();
    if (options.row_bytes == 0)
        return error_set(FERRY_ERR_INVALID, "a spread array needs .row_bytes, the size of one row.");
    if (capped_product(options.rows, options.row_bytes) > PTRDIFF_MAX)
        return error_set(FERRY_ERR_OUT_OF_MEMORY, "no memory holds %zu rows of %zu bytes.", options.rows,
                         options.row_bytes);
    if (rebalance_after_loss(site, team) != FERRY_OK)
        return ferry_last_status();

    ferry_spread *spread = malloc(sizeof *spread);
    if (!spread)
        return error_out_of_host_memory();
    *spread = (ferry_spread){.team = team, .rows = options.rows, .row_bytes = options.row_bytes, .halo = options.halo};
    if (bands_allocate(site, spread, &team->bands, spread->bands) != FERRY_OK) {
        free(spread);
        return ferry_last_status();
    }
    list_append(&team->spreads, &spread->link);
    *made = spread;
    return FERRY_OK;
}

ferry_spread *ferry_spread_create_at(ferry_site site, ferry_team *team, const ferry_spread_options *options)
{
    ferry_spread *spread = NULL;
    if (team_enter(site, team) == FERRY_OK)
        team_leave(site, team, create(site, team, options, &spread));
    return spread;
}

void ferry_spread_release(ferry_spread *spread)
{
    ferry_team *team = spread ? spread->team : NULL;
    if (!team || team_enter(FERRY_NOWHERE, team) != FERRY_OK)
        return;
    spread_destroy(spread);
    team_leave(FERRY_NOWHERE, team, FERRY_OK);
}

/* One of `to` and `from` is the user's array, and the other is NULL. A stream keeps a copy's error, and the wait
 * returns it. */
static ferry_status copy_whole(ferry_site site, ferry_spread *spread, char *to, const char *from)
{
    ferry_team *team = spread->team;
    if (members_wait(site, team) != FERRY_OK || rebalance_after_loss(site, team) != FERRY_OK ||
        (to && spread_check_whole(spread) != FERRY_OK))
        return ferry_last_status();
    for (size_t m = 0; m < team->size; m++) {
        const spread_band *band = &spread->bands[m];
        const item_range rows = to ? band->own : band->held;
        if (range_size(rows) == 0)
            continue;
        char *resident = band_row(spread, band, rows.first);
        const size_t offset = rows.first * spread->row_bytes;
        ferry_copy_at(site, team->members[m].info.stream, to ? to + offset : resident, to ? resident : from + offset,
                      range_size(rows) * spread->row_bytes);
    }
    const ferry_status status = members_wait(site, team);
    if (status == FERRY_OK)
        spread->has_lost_rows = false;
    return status;
}

static ferry_status enter_and_copy(ferry_site site, ferry_spread *spread, void *to, const void *from)
{
    ferry_status status = error_check_handle(site, spread, "the spread array");
    if (status == FERRY_OK && !to && !from && spread->rows > 0)
        status = error_null(site, "the array to copy");
    if (status == FERRY_OK)
        status = team_enter(site, spread->team);
    return status == FERRY_OK ? team_leave(site, spread->team, copy_whole(site, spread, to, from)) : status;
}

ferry_status ferry_spread_write_at(ferry_site site, ferry_spread *spread, const void *from)
{
    return enter_and_copy(site, spread, NULL, from);
}

ferry_status ferry_spread_read_at(ferry_site site, ferry_spread *spread, void *to)
{
    return enter_and_copy(site, spread, to, NULL);
}

/* The internals of a spread array. Each member holds one band of its rows, plus a halo of its neighbours' rows.
 * Everything here needs the team's lock. */
#ifndef FERRY_MULTI_SPREAD_H
#define FERRY_MULTI_SPREAD_H

#include "multi/team.h"

/* One member's part. */
typedef struct {
    item_range own;
    item_range held; /* the same with the halo; empty if `own` is */
    char *memory;
    ferry_event *halo_filled; /* NULL unless an exchange may be under way */
} spread_band;

struct ferry_spread {
    ferry_team *team;
    list_link link;
    size_t rows;
    size_t row_bytes;
    size_t halo;
    bool has_lost_rows;
    spread_band bands[FERRY_MAX_MEMBERS];
    spread_band moved[FERRY_MAX_MEMBERS]; /* where the rows are going, during a rebalance */
};

static inline char *band_row(const ferry_spread *spread, const spread_band *band, size_t row)
{
    return band->memory + (row - band->held.first) * spread->row_bytes;
}

/* The rows that `to` holds and `from` owns. */
item_range band_rows_from(const spread_band *to, const spread_band *from);
/* Queues a copy of those rows. */
ferry_status band_copy(ferry_site site, ferry_stream *stream, const ferry_spread *spread, const spread_band *to,
                       const spread_band *from);

/* Allocates all of `bands` or none. */
ferry_status bands_allocate(ferry_site site, const ferry_spread *spread, const share_table *shares, spread_band *bands);
void bands_free(spread_band *bands);

/* Refuses an array that had rows on a device that is lost. */
ferry_status spread_check_whole(const ferry_spread *spread);
/* Call this after a wait. The events have completed, and must not pass an error that the wait reported on to later
 * steps. */
void spread_forget_events(ferry_spread *spread);
void spread_destroy(ferry_spread *spread);

/* rebalance.c: moves the arrays off the members that are lost, if they have rows. */
ferry_status rebalance_after_loss(ferry_site site, ferry_team *team);

#endif

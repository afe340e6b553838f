/* The inside of managed memory, shared by the files of this folder alone.
 *
 * A region is one allocation or mirror, cut into cells (the blocks of the public header). Each cell is current on the
 * host, on the device, or on both. The device's copies live in windows: buffers that each span a run of cells, since a
 * buffer cannot be freed in part. Windows may overlap, but a cell is current in at most one, its home.
 *
 * The set's lock guards all of this and is never held across a transfer or a wait. Whatever moves data runs as an
 * attempt, one at a time on a device. An attempt never waits for a command: it names the one in its way and starts
 * again once that has passed. It names only prepared commands, which need no further attempt, so none can wait on
 * another in a circle. */
#ifndef FERRY_MANAGED_REGION_H
#define FERRY_MANAGED_REGION_H

#include "base/numbers.h"
#include "memory/kind.h"
#include "os/twin.h"

#include <ferry/managed.h>

typedef struct region region;

/* The cells from `first` up to `end`. */
typedef struct {
    region *owner;
    size_t first;
    size_t end;
} span;

typedef struct {
    span cells;
    pool_buffer *block;
    bool is_leaving;
    list_link by_use;
    list_link in_region;
} window;

typedef enum {
    NEVER_LEFT,
    LEFT_BY_EVICTION,
    LEFT_FOR_THE_HOST
} departure;

typedef struct {
    window *home; /* NULL if the device has no current copy */
    bool on_host;
    bool is_moving;
    page_access open; /* never more than its state allows, but often less: a touch opens it */

    resource queued;       /* every command on it */
    resource prepared;     /* those that have been told where it is */
    uint64_t announcement; /* the set's count when a command last closed it ahead of its turn */
    stream_point skipped_upload_for;

    /* Of a mirror on a checked device: the host's bytes as they were when the device first used its copy. */
    bool has_fingerprint;
    uint64_t fingerprint;

    departure last_departure;
    unsigned times_taken_back;
    size_t read_ahead; /* the length of the run of cells that a touch opened, if this was its last */
} cell;

typedef struct managed_set {
    ferry_device *device;
    os_mutex lock;
    os_condition attempt_ended;
    bool is_attempting;
    cl_command_queue queue; /* for moves alone, so that none waits behind a kernel; made on first need */
    list windows;           /* used longest ago first */
    list freed;             /* regions that queued work may still use */
    uint64_t announcements;
    ferry_traffic traffic;
} managed_set;

struct region {
    storage storage;
    managed_set *set;
    char *user; /* where the program sees it */
    char *host; /* where Ferry reads and writes it */
    size_t bytes;
    size_t mapped_bytes; /* 0 for a mirror */
    bool is_watched;     /* its pages are closed to catch the host's touches */
    size_t stretches;    /* of like protection */
    ferry_hint_options hints;
    ferry_site made_at;
    list windows;
    list_link link;
    allocation mirror_record;
    allocation *lingering; /* of managed memory that was freed, while host functions may still touch it */

    size_t cell_bytes; /* a power of two */
    size_t cell_count;
    cell cells[];
};

typedef struct {
    managed_set *set;
    bool may_move; /* false for a mere look, under the lock alone */
    stream_point in_the_way;
} attempt;

static inline span span_of(region *owner, size_t offset, size_t bytes)
{
    const unsigned shift = log2_down(owner->cell_bytes);
    return (span){owner, offset >> shift, bytes > 0 ? ((offset + bytes - 1) >> shift) + 1 : offset >> shift};
}

static inline span span_of_whole(region *owner)
{
    return (span){owner, 0, owner->cell_count};
}

static inline size_t span_offset(span cells)
{
    return cells.first * cells.owner->cell_bytes;
}

static inline size_t span_bytes(span cells)
{
    return smaller(cells.end * cells.owner->cell_bytes, cells.owner->bytes) - span_offset(cells);
}

static inline bool span_covers(span outer, span inner)
{
    return outer.owner == inner.owner && outer.first <= inner.first && inner.end <= outer.end;
}

#define EACH_CELL(item, in) \
    for (cell * (item) = (in).owner->cells + (in).first; (item) < (in).owner->cells + (in).end; (item)++)

/* region.c, without the lock. */
extern const memory_kind managed_kind;
extern const memory_kind mirror_kind;

/* NULL for an allocation that does not move. */
region *region_of(const allocation *record);
/* Destroys the freed regions that nothing uses any more. Says whether there were any. Within an attempt. */
bool regions_reap(managed_set *set);

/* Unless it says otherwise, each function below needs the lock. One that takes an attempt returns FERRY_PENDING if it
 * changed something, or named a command in its way, and FERRY_OK if it found nothing to do. */

/* attempt.c: takes the lock itself, and repeats `step` until that returns anything but FERRY_PENDING. */
ferry_status attempt_until_done(managed_set *set, ferry_status (*step)(attempt *trial, void *goal), void *goal);
/* Whether a prepared command that writes the cells, or for `writes` uses them at all, is in the way. */
bool attempt_is_blocked(attempt *trial, span cells, bool writes);

/* protection.c */
ferry_status protection_begin(region *owner);
void protection_end(region *owner);
/* The first lets the host do at most `access`, the second at least that. */
ferry_status protection_close(span cells, page_access access);
ferry_status protection_open(span cells, page_access access);

/* moves.c */
ferry_status cells_fetch(attempt *trial, span cells);
/* Makes the window their home. A cell within `overwritten` needs no upload, and is left as it is. */
ferry_status cells_send(attempt *trial, span cells, window *to, span overwritten);
/* Uploads some bytes of one cell over its copy on the device. */
ferry_status cell_patch(attempt *trial, span one, size_t offset, size_t bytes);
/* The cells are current on the host, which is about to write them. */
void cells_give_to_host(span cells);

/* windows.c */
/* A window that spans the cells and suits their hints, which becomes the latest used; or NULL. */
window *window_find(span cells);
/* Makes a window, or room for one. Spares the windows of `wanted`, all but those that are larger than they need to be:
 * evicting one of those clears `*has_room_to_spare`. */
ferry_status window_create(attempt *trial, span cells, const span *wanted, size_t wanted_count,
                           bool *has_room_to_spare);
/* Gives up a window that no command uses, whatever is in it. */
void window_drop(window *victim);
/* Without the lock: the pool's reclaim. */
ferry_status windows_call_in(ferry_device *device);
bool region_stays_on_host(const region *owner);

/* mirror.c: fails if the host has changed a mirror's cells, which the device is about to use, and not said so. */
ferry_status mirror_verify(span cells);

/* commands.c */
extern const residency managed_residency;

/* touch.c, without the lock. */
bool touches_watch(void);
/* After a prefetch to the host: opens the cells that no other command is queued for. */
ferry_status touch_ahead(span cells, stream_point prefetch);

/* A range of managed, mapped or mirrored memory that a public call was given. */
typedef struct {
    allocation *record;
    command_range range;
    size_t offset;
    span cells; /* with no owner if it does not move */
} shared_range;

ferry_status shared_range_find(ferry_site site, const void *pointer, size_t bytes, access_mode access,
                               shared_range *found);

#endif

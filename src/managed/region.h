/* The internals of managed memory, shared only by the files of this folder.
 *
 * A region is one managed allocation or mirror. It is divided into page ranges, which are the unit of migration (the
 * public option `block_bytes` is their size). A page range is valid on the host, on the device, or on both. The host's
 * pages are protected while their data is stale or in use by a command, so that a host access causes a page fault,
 * which waits and fetches the data.
 *
 * The device's copies live in windows. A window is a buffer that holds consecutive page ranges of one region, and is
 * evicted as a whole because OpenCL cannot free part of a buffer. Windows may overlap, but a page range is valid in at
 * most one of them, its `home`.
 *
 * A command passes through two stages. It is announced when it is queued, which protects its pages. It is prepared when
 * it is about to run, which migrates its data and tells it where that data is.
 *
 * One lock for each device guards all this state, and is never held during a transfer or a wait. Code that migrates
 * data runs inside an attempt (retry.c), and a device has one attempt at a time. An attempt never waits for a command:
 * it records the command that blocks it, ends, and is retried when that command has finished. Only prepared commands
 * can block an attempt, and they need no further attempt, so there is no deadlock. */
#ifndef FERRY_MANAGED_REGION_H
#define FERRY_MANAGED_REGION_H

#include "base/numbers.h"
#include "memory/kind.h"
#include "os/dual_mapping.h"

#include <ferry/managed.h>

typedef struct region region;

/* The page ranges of a region from `first` up to, but not including, `end`. */
typedef struct {
    region *owner;
    size_t first;
    size_t end;
} span;

typedef struct {
    span pages;
    pool_buffer *memory;
    bool is_being_evicted;
    list_link by_use;
    list_link in_region;
} window;

typedef enum {
    NEVER_REMOVED,
    REMOVED_BY_EVICTION,
    REMOVED_BY_HOST_WRITE
} removal_cause;

typedef struct {
    window *home; /* NULL if the device has no current copy */
    bool on_host;
    bool is_moving;
    page_access allowed; /* the pages' protection; it may be stricter than needed, until the next page fault */

    resource queued;       /* every queued command that uses this range */
    resource prepared;     /* those of them that have been prepared */
    uint64_t announcement; /* the value of `announcements` when a queued command last protected this range */
    stream_point skipped_upload_for;

    /* For a mirror in check mode: a hash of the host's bytes when the device first used its copy. */
    bool has_fingerprint;
    uint64_t fingerprint;

    removal_cause last_removal;
    unsigned host_write_count;
    size_t read_ahead; /* how many ranges a page fault unprotected, if this was the last of them */
} page_range;

typedef struct managed_set {
    ferry_device *device;
    os_mutex lock;
    os_condition attempt_ended;
    bool is_attempting;
    cl_command_queue queue; /* only for migrations, so that none waits behind a kernel; created on first use */
    list windows;           /* least recently used first */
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
    size_t mapped_bytes;   /* 0 for a mirror */
    bool uses_page_faults; /* its pages are protected, to catch host accesses */
    size_t mappings;       /* runs of pages with equal protection, which the system counts */
    ferry_hint_options hints;
    ferry_site made_at;
    list windows;
    list_link link;
    allocation mirror_record;
    allocation *freed_record; /* kept after ferry_free while queued host functions may still access the memory */

    size_t page_range_bytes; /* a power of two */
    size_t page_range_count;
    page_range pages[];
};

typedef struct {
    managed_set *set;
    bool may_move; /* false when the caller holds only the lock, to check whether anything must move */
    stream_point blocked_by;
} attempt;

static inline span span_of(region *owner, size_t offset, size_t bytes)
{
    const unsigned shift = log2_down(owner->page_range_bytes);
    return (span){owner, offset >> shift, bytes > 0 ? ((offset + bytes - 1) >> shift) + 1 : offset >> shift};
}

static inline span span_of_whole(region *owner)
{
    return (span){owner, 0, owner->page_range_count};
}

static inline size_t span_offset(span pages)
{
    return pages.first * pages.owner->page_range_bytes;
}

static inline size_t span_bytes(span pages)
{
    return smaller(pages.end * pages.owner->page_range_bytes, pages.owner->bytes) - span_offset(pages);
}

static inline bool span_covers(span outer, span inner)
{
    return outer.owner == inner.owner && outer.first <= inner.first && inner.end <= outer.end;
}

#define EACH_PAGE_RANGE(item, in) \
    for (page_range * (item) = (in).owner->pages + (in).first; (item) < (in).owner->pages + (in).end; (item)++)

/* region.c */
extern const memory_kind managed_kind;
extern const memory_kind mirror_kind;

/* NULL for an allocation that does not move. */
region *region_of(const allocation *record);
/* Destroys the freed regions that nothing uses any more, and returns whether there were any. No other thread's attempt
 * may be running. */
bool regions_reap(managed_set *set);

/* Each function below needs the lock, unless its comment says otherwise. A function that takes an attempt returns
 * FERRY_PENDING if it changed something or found a command that blocks it, and FERRY_OK if there was nothing to do. */

/* retry.c: takes the lock itself, and repeats `step` until that returns anything but FERRY_PENDING. */
ferry_status attempt_until_done(managed_set *set, ferry_status (*step)(attempt *current, void *goal), void *goal);
/* Returns whether an unfinished prepared command writes the span or, if `writes` is set, uses it at all. */
bool attempt_is_blocked(attempt *current, span pages, bool writes);

/* protection.c */
ferry_status protection_begin(region *owner);
void protection_end(region *owner);
/* The first lowers the host's access to at most `access`. The second raises it to at least `access`. */
ferry_status protect_pages(span pages, page_access access);
ferry_status unprotect_pages(span pages, page_access access);

/* migration.c */
ferry_status migrate_to_host(attempt *current, span pages);
/* Makes `to` the home of the span. Ranges inside `overwritten` need no upload, and are left as they are. */
ferry_status migrate_to_window(attempt *current, span pages, window *to, span overwritten);
/* Uploads some bytes of one page range over its copy on the device. */
ferry_status upload_partial_range(attempt *current, span one, size_t offset, size_t bytes);
/* Marks the span as valid only on the host, which has its data and is about to write it. */
void invalidate_device_copies(span pages);

/* windows.c */
/* Returns a window that covers the span and suits its hints, and marks it as most recently used. NULL if there is
 * none. */
window *window_find(span pages);
/* Creates a window, or evicts one to make room. A window that serves `wanted` is evicted only if it is larger than
 * needed, and that clears `*has_room_to_spare`. */
ferry_status window_create(attempt *current, span pages, const span *wanted, size_t wanted_count,
                           bool *has_room_to_spare);
/* Frees a window that no command uses, without writing its contents back. */
void window_drop(window *victim);
/* The pool calls this, without the lock, when it needs device memory back. */
ferry_status windows_evict_one(ferry_device *device);
bool region_stays_on_host(const region *owner);

/* mirror.c: fails if the host has changed this span of a mirror without calling ferry_invalidate. */
ferry_status mirror_verify(span pages);

/* commands.c */
extern const residency managed_residency;

/* host_access.c. Call these without the lock. */
bool install_fault_handler(void);
/* Unprotects the ranges that no command after the prefetch is queued for. */
ferry_status finish_prefetch_to_host(span pages, stream_point prefetch);

/* A range of managed, mapped or mirrored memory that a public call was given. */
typedef struct {
    allocation *record;
    command_range range;
    size_t offset;
    span pages; /* with no owner if it does not move */
} shared_range;

ferry_status shared_range_find(ferry_site site, const void *pointer, size_t bytes, access_mode access,
                               shared_range *found);

#endif

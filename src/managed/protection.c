/* What the host may do with a region's pages.
 *
 * The system counts each stretch of like protection against a limit for the whole process. A closed page is always
 * right, since a touch opens it again: so when stretches run short, a region that has many closes all its pages. */
#include "managed/region.h"

/* Enough that one instruction, or a loop over a few arrays, never closes what it has just opened. */
enum {
    STRETCHES_ALWAYS_ALLOWED = 16
};

static atomic_size_t mappings_in_use;

static size_t mapping_limit(void)
{
    static atomic_size_t limit;
    if (limit == 0)
        limit = os_mapping_limit();
    return limit;
}

/* The twin's parts, the seams between the user's, and the rest of the reserved addresses. */
static size_t mappings_beside_stretches(const region *owner)
{
    return 2 * larger(1, divide_up(owner->bytes, os_twin_part(owner->bytes)));
}

ferry_status protection_begin(region *owner)
{
    const size_t most = mapping_limit() / 4 * 3;
    if (atomic_fetch_add(&mappings_in_use, mappings_beside_stretches(owner) + 1) >= most) {
        mappings_in_use -= mappings_beside_stretches(owner) + 1;
        return error_set(FERRY_ERR_LIMIT,
                         "managed memory has %zu of the %zu mappings that the system allows a process. Make fewer and "
                         "larger allocations, or raise vm.max_map_count.",
                         most, mapping_limit());
    }
    owner->stretches = 1;
    return FERRY_OK;
}

void protection_end(region *owner)
{
    mappings_in_use -= mappings_beside_stretches(owner) + owner->stretches;
}

/* The changes of protection at the edges of the cells and between them. */
static size_t count_changes(span cells)
{
    const cell *all = cells.owner->cells;
    size_t changes = 0;
    for (size_t i = larger(cells.first, 1); i <= cells.end && i < cells.owner->cell_count; i++)
        changes += all[i].open != all[i - 1].open;
    return changes;
}

static bool apply(span cells, page_access access)
{
    region *owner = cells.owner;
    const size_t end = smaller(cells.end * owner->cell_bytes, owner->mapped_bytes);
    if (!os_protect(owner->user + span_offset(cells), end - span_offset(cells), access))
        return false;
    const size_t before = count_changes(cells);
    EACH_CELL (item, cells) {
        item->open = access;
        item->read_ahead = 0;
    }
    const size_t after = count_changes(cells);
    owner->stretches += after - before;
    mappings_in_use += after - before;
    return true;
}

static ferry_status refuse(void)
{
    return error_set(FERRY_ERR_OUT_OF_MEMORY,
                     "the system refused to change the protection of managed memory. Raise vm.max_map_count.");
}

static bool needs_change(const cell *item, page_access access, bool closing)
{
    return closing ? item->open > access : item->open < access;
}

/* The first run of cells that need the change; empty if there is none. */
static span next_run(span cells, page_access access, bool closing)
{
    const cell *all = cells.owner->cells;
    while (cells.first < cells.end && !needs_change(&all[cells.first], access, closing))
        cells.first++;
    size_t end = cells.first;
    while (end < cells.end && needs_change(&all[end], access, closing))
        end++;
    return (span){cells.owner, cells.first, end};
}

static ferry_status change(span cells, page_access access, bool closing)
{
    region *owner = cells.owner;
    if (!owner->is_watched)
        return FERRY_OK;
    span run = next_run(cells, access, closing);
    if (run.first == run.end)
        return FERRY_OK;
    /* The program may have set a handler of its own since the last time. */
    if (closing)
        touches_watch();

    const bool is_short = mappings_in_use > mapping_limit() / 2 && owner->stretches > STRETCHES_ALWAYS_ALLOWED;
    while (!is_short && run.first < run.end && apply(run, access))
        run = next_run((span){owner, run.end, cells.end}, access, closing);
    if (run.first == run.end)
        return FERRY_OK;
    return apply(span_of_whole(owner), PAGES_CLOSED) && (closing || apply(cells, access)) ? FERRY_OK : refuse();
}

ferry_status protection_close(span cells, page_access access)
{
    return change(cells, access, true);
}

ferry_status protection_open(span cells, page_access access)
{
    return change(cells, access, false);
}

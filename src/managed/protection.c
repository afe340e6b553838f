/* Protects and unprotects the pages of a region.
 *
 * The system counts each run of pages with equal protection as a mapping, and limits how many a process has. It is
 * always safe to protect a page, since a page fault unprotects it again. So when mappings run short, a region that has
 * many protects all its pages, which merges them into one. */
#include "managed/region.h"

/* This many let one instruction, or a loop over a few arrays, proceed without protecting what it has just
 * unprotected. */
enum {
    MAPPINGS_ALWAYS_ALLOWED = 16
};

static atomic_size_t mappings_in_use;

static size_t mapping_limit(void)
{
    static atomic_size_t limit;
    if (limit == 0)
        limit = os_mapping_limit();
    return limit;
}

/* The mappings that a region has whatever its protection: the parts of Ferry's view, the boundaries between the parts
 * of the user's view, and the rest of the reserved addresses. */
static size_t fixed_mappings(const region *owner)
{
    return 2 * larger(1, divide_up(owner->bytes, os_dual_part_bytes(owner->bytes)));
}

ferry_status protection_begin(region *owner)
{
    const size_t most = mapping_limit() / 4 * 3;
    if (atomic_fetch_add(&mappings_in_use, fixed_mappings(owner) + 1) >= most) {
        mappings_in_use -= fixed_mappings(owner) + 1;
        return error_set(FERRY_ERR_LIMIT,
                         "managed memory has %zu of the %zu mappings that the system allows a process. Make fewer and "
                         "larger allocations, or raise vm.max_map_count.",
                         most, mapping_limit());
    }
    owner->mappings = 1;
    return FERRY_OK;
}

void protection_end(region *owner)
{
    mappings_in_use -= fixed_mappings(owner) + owner->mappings;
}

/* Counts the changes of protection inside the span and at its two ends. */
static size_t count_changes(span pages)
{
    const page_range *all = pages.owner->pages;
    size_t changes = 0;
    for (size_t i = larger(pages.first, 1); i <= pages.end && i < pages.owner->page_range_count; i++)
        changes += all[i].allowed != all[i - 1].allowed;
    return changes;
}

static bool apply(span pages, page_access access)
{
    region *owner = pages.owner;
    const size_t end = smaller(pages.end * owner->page_range_bytes, owner->mapped_bytes);
    if (!os_protect(owner->user + span_offset(pages), end - span_offset(pages), access))
        return false;
    const size_t before = count_changes(pages);
    EACH_PAGE_RANGE (item, pages) {
        item->allowed = access;
        item->read_ahead = 0;
    }
    const size_t after = count_changes(pages);
    owner->mappings += after - before;
    mappings_in_use += after - before;
    return true;
}

static ferry_status protection_error(void)
{
    return error_set(FERRY_ERR_OUT_OF_MEMORY,
                     "the system refused to change the protection of managed memory. Raise vm.max_map_count.");
}

static bool needs_change(const page_range *item, page_access access, bool protecting)
{
    return protecting ? item->allowed > access : item->allowed < access;
}

/* The first run of page ranges that need the change; empty if there is none. */
static span next_run(span pages, page_access access, bool protecting)
{
    const page_range *all = pages.owner->pages;
    while (pages.first < pages.end && !needs_change(&all[pages.first], access, protecting))
        pages.first++;
    size_t end = pages.first;
    while (end < pages.end && needs_change(&all[end], access, protecting))
        end++;
    return (span){pages.owner, pages.first, end};
}

static ferry_status change(span pages, page_access access, bool protecting)
{
    region *owner = pages.owner;
    if (!owner->uses_page_faults)
        return FERRY_OK;
    span run = next_run(pages, access, protecting);
    if (run.first == run.end)
        return FERRY_OK;
    /* The program may have set a handler of its own since the last time. */
    if (protecting)
        install_fault_handler();

    const bool is_short = mappings_in_use > mapping_limit() / 2 && owner->mappings > MAPPINGS_ALWAYS_ALLOWED;
    while (!is_short && run.first < run.end && apply(run, access))
        run = next_run((span){owner, run.end, pages.end}, access, protecting);
    if (run.first == run.end)
        return FERRY_OK;
    return apply(span_of_whole(owner), PAGES_NO_ACCESS) && (protecting || apply(pages, access)) ? FERRY_OK
                                                                                                : protection_error();
}

ferry_status protect_pages(span pages, page_access access)
{
    return change(pages, access, true);
}

ferry_status unprotect_pages(span pages, page_access access)
{
    return change(pages, access, false);
}

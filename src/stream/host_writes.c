#include "stream/host_writes.h"

#include "base/numbers.h"
#include "stream/progress.h"
#include "stream/state.h"

#include <stdlib.h>

/* A node of an interval tree, which is a treap in the order of the starts, and then of `serial`. */
struct host_write {
    list_link link;
    box area; /* all memory, for a host function */
    writer_kind kind;
    uintptr_t end;
    uint64_t number;
    uint64_t serial;
    host_write *left, *right;
    uintptr_t furthest_end; /* of its subtree, like the next */
    uint64_t least_number;
};

/* The last writer on each of some streams. It never changes, so events share it. */
struct writer_set {
    atomic_uint references;
    size_t count;
    stream_point points[];
};

static uintptr_t box_end(box area)
{
    return capped_sum(area.start, extent_span(area.shape, area.pitch));
}

static uint64_t priority_of(const host_write *node)
{
    const uint64_t odd = 0x9e3779b97f4a7c15;
    const uint64_t spread = node->serial * odd;
    return (spread ^ (spread >> 32)) * odd;
}

static bool goes_before(const host_write *a, const host_write *b)
{
    return a->area.start != b->area.start ? a->area.start < b->area.start : a->serial < b->serial;
}

static host_write *with_children(host_write *node, host_write *left, host_write *right)
{
    node->left = left;
    node->right = right;
    node->furthest_end = larger(node->end, larger(left ? left->furthest_end : 0, right ? right->furthest_end : 0));
    node->least_number = left && left->least_number < node->number ? left->least_number : node->number;
    if (right && right->least_number < node->least_number)
        node->least_number = right->least_number;
    return node;
}

static host_write *tree_with(host_write *root, host_write *added)
{
    if (!root)
        return with_children(added, NULL, NULL);
    if (goes_before(added, root)) {
        host_write *left = tree_with(root->left, added);
        if (priority_of(left) > priority_of(root))
            return with_children(left, left->left, with_children(root, left->right, root->right));
        return with_children(root, left, root->right);
    }
    host_write *right = tree_with(root->right, added);
    if (priority_of(right) > priority_of(root))
        return with_children(right, with_children(root, root->left, right->left), right->right);
    return with_children(root, root->left, right);
}

static host_write *tree_joined(host_write *left, host_write *right)
{
    if (!left || !right)
        return left ? left : right;
    if (priority_of(left) > priority_of(right))
        return with_children(left, left->left, tree_joined(left->right, right));
    return with_children(right, tree_joined(left, right->left), right->right);
}

static host_write *tree_without(host_write *root, const host_write *removed)
{
    if (root == removed)
        return tree_joined(root->left, root->right);
    if (goes_before(removed, root))
        return with_children(root, tree_without(root->left, removed), root->right);
    return with_children(root, root->left, tree_without(root->right, removed));
}

typedef struct {
    box area;
    uintptr_t end;
    writer_kind least_sure;
    uint64_t last;    /* later commands do not count */
    uint64_t skipped; /* nor does this one */
} write_search;

/* The number of a command that fits, or 0. */
static uint64_t tree_find(const host_write *node, const write_search *search)
{
    if (!node || node->furthest_end <= search->area.start || node->least_number > search->last)
        return 0;
    const uint64_t found = tree_find(node->left, search);
    if (found != 0 || node->area.start >= search->end)
        return found;
    const bool counts =
        node->number <= search->last && node->number != search->skipped && node->kind <= search->least_sure;
    return counts && boxes_overlap(node->area, search->area) ? node->number : tree_find(node->right, search);
}

static stream_point find_up_to(stream_point last, write_search *search)
{
    if (point_has_passed(last))
        return (stream_point){0};
    host_writes *writes = &last.stream->host_writes;
    search->last = last.number;
    search->skipped = last.stream == worker_of ? worker_of->issued + 1 : 0;
    os_lock(&writes->lock);
    for (; writes->unindexed; writes->unindexed = writes->unindexed->next) {
        host_write *added = CONTAINER_OF(writes->unindexed, host_write, link);
        added->serial = ++writes->indexed_count;
        writes->tree = tree_with(writes->tree, added);
    }
    const uint64_t number = tree_find(writes->tree, search);
    os_unlock(&writes->lock);
    return (stream_point){number != 0 ? last.stream : NULL, number};
}

static size_t count_of(const writer_set *set)
{
    return set ? set->count : 0;
}

stream_point host_writes_find(ferry_stream *stream, box area, writer_kind least_sure)
{
    const host_writes *writes = &stream->host_writes;
    write_search search = {.area = area, .end = box_end(area), .least_sure = least_sure};
    stream_point found = find_up_to((stream_point){stream, writes->latest}, &search);
    for (size_t i = 0; i < count_of(writes->followed) && !found.stream; i++)
        found = find_up_to(writes->followed->points[i], &search);
    return found;
}

static bool add_write(stream_point writer, box area, writer_kind kind)
{
    host_write *added = malloc(sizeof *added);
    if (!added)
        return false;
    *added = (host_write){.area = area, .kind = kind, .end = box_end(area), .number = writer.number};
    host_writes *writes = &writer.stream->host_writes;
    writes->latest = writer.number;
    os_lock(&writes->lock);
    list_append(&writes->queue, &added->link);
    if (!writes->unindexed)
        writes->unindexed = &added->link;
    os_unlock(&writes->lock);
    return true;
}

bool host_writes_note(const command *record, stream_point point)
{
    /* A host function may write anything. Ferry's own are exempt: users cannot know of them, so they write none of
     * their memory. */
    if (record->type->kind == COMMAND_HOST_FUNCTION && origin_now().kind != ORIGIN_INTERNAL &&
        !add_write(point, box_of_row(0, UINTPTR_MAX), call_writer_kind(record)))
        return false;
    for (size_t i = 0; i < record->range_count; i++) {
        const command_range *range = &record->ranges[i];
        if (!range->storage && range_writes(range) && range->bytes > 0 &&
            !add_write(point, command_area(record, i), WRITER_NAMES_IT))
            return false;
    }
    return true;
}

void host_writes_retire(ferry_stream *stream, uint64_t number)
{
    host_writes *writes = &stream->host_writes;
    if (!writes->queue.first)
        return;
    os_lock(&writes->lock);
    if (number >= writes->latest)
        writes->tree = NULL;
    while (writes->queue.first && CONTAINER_OF(writes->queue.first, host_write, link)->number <= number) {
        host_write *oldest = CONTAINER_OF(writes->queue.first, host_write, link);
        if (writes->unindexed == &oldest->link)
            writes->unindexed = oldest->link.next;
        else if (writes->tree)
            writes->tree = tree_without(writes->tree, oldest);
        list_take_first(&writes->queue);
        free(oldest);
    }
    os_unlock(&writes->lock);
}

static void replace_set(writer_set **set, writer_set *other)
{
    if (*set && --(*set)->references == 0)
        free(*set);
    *set = other;
}

void host_writes_close(ferry_stream *stream)
{
    replace_set(&stream->host_writes.followed, NULL);
}

earlier_writes host_writes_so_far(ferry_stream *stream)
{
    const host_writes *writes = &stream->host_writes;
    if (writes->followed)
        writes->followed->references++;
    return (earlier_writes){{stream, writes->latest}, writes->followed};
}

void earlier_writes_release(earlier_writes *earlier)
{
    replace_set(&earlier->followed, NULL);
}

static void add_writer(writer_set *set, stream_point writer)
{
    if (point_has_passed(writer))
        return;
    size_t place = 0;
    while (place < set->count && set->points[place].stream != writer.stream)
        place++;
    if (place == set->count)
        set->points[set->count++] = writer;
    else if (set->points[place].number < writer.number)
        set->points[place] = writer;
}

ferry_status host_writes_follow(ferry_stream *stream, const earlier_writes *earlier)
{
    if (point_has_passed(earlier->own) && !earlier->followed)
        return FERRY_OK;
    const writer_set *known = stream->host_writes.followed;
    const size_t most = count_of(known) + count_of(earlier->followed) + 1;
    writer_set *all = malloc(sizeof *all + most * sizeof *all->points);
    if (!all)
        return error_out_of_host_memory();
    atomic_init(&all->references, 1);
    all->count = 0;
    for (size_t i = 0; i < count_of(known); i++) {
        if (!point_has_passed(known->points[i]))
            all->points[all->count++] = known->points[i];
    }
    add_writer(all, earlier->own);
    for (size_t i = 0; i < count_of(earlier->followed); i++)
        add_writer(all, earlier->followed->points[i]);
    if (all->count == 0)
        replace_set(&all, NULL);
    replace_set(&stream->host_writes.followed, all);
    return FERRY_OK;
}

#include "stream/resource.h"

#include "os/clock.h"
#include "stream/progress.h"

#include <stdlib.h>
#include <string.h>

static unsigned use_count(const resource *used)
{
    return INLINE_USES + used->spilled_count;
}

static resource_use *use_at(resource *used, unsigned index)
{
    return index < INLINE_USES ? &used->uses[index] : &used->spilled[index - INLINE_USES];
}

static resource_use *add_uses(resource *used)
{
    const unsigned before = used->spilled_count;
    const unsigned after = 2 * before + 4;
    resource_use *grown = after > before ? realloc(used->spilled, after * sizeof *grown) : NULL;
    if (!grown)
        return NULL;
    memset(grown + before, 0, (after - before) * sizeof *grown);
    used->spilled = grown;
    used->spilled_count = after;
    return grown + before;
}

static resource_use *use_for(resource *used, const ferry_stream *stream)
{
    for (unsigned i = 0; i < use_count(used); i++) {
        if (use_at(used, i)->last.stream == stream)
            return use_at(used, i);
    }
    for (unsigned i = 0; i < use_count(used); i++) {
        resource_use *use = use_at(used, i);
        if (point_has_passed(use->last)) {
            *use = (resource_use){0};
            return use;
        }
    }
    return add_uses(used);
}

bool resource_note_use(resource *used, stream_point point, bool writes)
{
    os_spin_lock(&used->lock);
    resource_use *use = use_for(used, point.stream);
    if (use) {
        use->last = point;
        if (writes)
            use->last_write = point.number;
    }
    os_spin_unlock(&used->lock);
    return use != NULL;
}

size_t resource_list_conflicts(resource *used, const ferry_stream *user, bool writes, stream_point *conflicts,
                               size_t room)
{
    size_t count = 0;
    os_spin_lock(&used->lock);
    for (unsigned i = 0; i < use_count(used); i++) {
        const resource_use *use = use_at(used, i);
        const stream_point point = {use->last.stream, writes ? use->last.number : use->last_write};
        if (point.stream == user || point_has_passed(point) || point_is_joined_into(point, user))
            continue;
        if (count < room)
            conflicts[count] = point;
        count++;
    }
    os_spin_unlock(&used->lock);
    return count;
}

bool resource_find_pending(resource *used, const ferry_stream *ignored, stream_point *pending)
{
    return resource_list_conflicts(used, ignored, true, pending, 1) > 0;
}

uint64_t resource_last_on(resource *used, const ferry_stream *stream)
{
    uint64_t last = 0;
    os_spin_lock(&used->lock);
    for (unsigned i = 0; i < use_count(used); i++) {
        if (use_at(used, i)->last.stream == stream)
            last = use_at(used, i)->last.number;
    }
    os_spin_unlock(&used->lock);
    return last;
}

bool resource_wait(resource *used)
{
    for (stream_point pending; resource_find_pending(used, NULL, &pending);) {
        if (point_is_behind_this_thread(pending))
            return false;
        point_wait(pending, OS_NEVER);
    }
    return true;
}

void resource_forget(resource *used)
{
    free(used->spilled);
}

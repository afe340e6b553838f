#include "stream/resource.h"

#include "base/numbers.h"
#include "os/clock.h"
#include "stream/progress.h"

#include <stdlib.h>

/* The stream's place in the table, or the empty one that it would take. */
static resource_use *spilled_place(const resource *used, const ferry_stream *stream)
{
    size_t index = (size_t)((uintptr_t)stream * 0x9E3779B97F4A7C15U >> 32);
    for (;; index++) {
        resource_use *place = &used->spilled[index & (used->spilled_count - 1)];
        if (!place->last.stream || place->last.stream == stream)
            return place;
    }
}

static resource_use *find_use(resource *used, const ferry_stream *stream)
{
    for (unsigned i = 0; i < INLINE_USES; i++) {
        if (used->uses[i].last.stream == stream)
            return &used->uses[i];
    }
    resource_use *place = used->spilled ? spilled_place(used, stream) : NULL;
    return place && place->last.stream ? place : NULL;
}

/* Without the lock, under which nothing is allocated. The new table has room for four times the uses that count. */
__attribute__((cold)) static bool renew_table(resource *used)
{
    const size_t count = power_of_two_up(4 * (resource_list_conflicts(used, NULL, true, NULL, 0) + 1));
    resource next = {.spilled = calloc(count, sizeof(resource_use)), .spilled_count = (unsigned)count};
    if (!next.spilled)
        return false;
    os_spin_lock(&used->lock);
    for (unsigned i = 0; i < used->spilled_count && next.spilled_taken < count / 2; i++) {
        if (!point_has_passed(used->spilled[i].last)) {
            *spilled_place(&next, used->spilled[i].last.stream) = used->spilled[i];
            next.spilled_taken++;
        }
    }
    /* Other threads may have added more than fits meanwhile. */
    resource_use *spare = next.spilled;
    if (next.spilled_taken < count / 2) {
        spare = used->spilled;
        used->spilled = next.spilled;
        used->spilled_count = next.spilled_count;
        used->spilled_taken = next.spilled_taken;
    }
    os_spin_unlock(&used->lock);
    free(spare);
    return true;
}

static resource_use *use_for(resource *used, const ferry_stream *stream)
{
    resource_use *use = find_use(used, stream);
    for (unsigned i = 0; i < INLINE_USES && !use; i++) {
        if (point_has_passed(used->uses[i].last))
            *(use = &used->uses[i]) = (resource_use){0};
    }
    if (use || used->spilled_taken >= used->spilled_count / 2)
        return use;
    used->spilled_taken++;
    return spilled_place(used, stream);
}

bool resource_note_use(resource *used, stream_point point, bool writes)
{
    resource_use *use;
    do {
        os_spin_lock(&used->lock);
        use = used->uses[0].last.stream == point.stream ? used->uses : use_for(used, point.stream);
        if (use && point.number >= use->last.number)
            use->last = point;
        if (use && writes && point.number > use->last_write)
            use->last_write = point.number;
        os_spin_unlock(&used->lock);
    } while (!use && renew_table(used));
    return use != NULL;
}

size_t resource_list_conflicts(resource *used, const ferry_stream *user, bool writes, stream_point *conflicts,
                               size_t room)
{
    size_t count = 0;
    os_spin_lock(&used->lock);
    for (unsigned i = 0; i < INLINE_USES + used->spilled_count; i++) {
        const resource_use *use = i < INLINE_USES ? &used->uses[i] : &used->spilled[i - INLINE_USES];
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
    os_spin_lock(&used->lock);
    const resource_use *use = find_use(used, stream);
    const uint64_t last = use ? use->last.number : 0;
    os_spin_unlock(&used->lock);
    return last;
}

/* The unfinished commands, for free(). If there are none or there is no memory, it is NULL, with a count of 0 or 1. */
static stream_point *list_pending(resource *used, size_t *count)
{
    stream_point *all = NULL;
    for (size_t room = 0; (*count = resource_list_conflicts(used, NULL, true, all, room)) > room;) {
        free(all);
        room = *count;
        if (!(all = malloc(room * sizeof *all))) {
            *count = 1;
            break;
        }
    }
    return all;
}

bool resource_follow(resource *used, resource *other)
{
    size_t count;
    stream_point *pending = list_pending(other, &count);
    const bool found = count > 0;
    while (pending && count > 0 && resource_note_use(used, pending[count - 1], true))
        count--;
    free(pending);
    if (count > 0)
        resource_wait(other);
    return found;
}

bool resource_wait(resource *used)
{
    size_t count;
    stream_point *all = list_pending(used, &count);
    while (all && count > 0)
        point_wait(all[--count], OS_NEVER);
    free(all);
    for (stream_point pending; resource_find_pending(used, NULL, &pending);) {
        if (!point_wait(pending, OS_NEVER))
            return false;
    }
    return true;
}

void resource_forget(resource *used)
{
    free(used->spilled);
}

/* Finds two queues on one buffer, one of them writing, with no order between them, whatever the timing.
 *
 * Order comes from a queue, a wait list, or a wait by any host thread. Polling an event gives none. */
#include "icd/driver/driver.h"

#include <stdlib.h>

/* A queue's latest read, or write, of a buffer or of one of its sub-buffers. */
typedef struct {
    timeline_point at;
    size_t origin;
    size_t bytes;
    bool writes;
    const char *call;
    list_link link;
} earlier_use;

timeline *timeline_create(void)
{
    static list all;
    timeline *line = allocate_zeroed(sizeof *line);
    list_append(&all, &line->link);
    return line;
}

static bool host_has_seen(timeline_point at)
{
    return at.line->synchronised >= at.number;
}

static bool includes(dependencies earlier, timeline_point at)
{
    for (size_t i = 0; i < earlier.count; i++) {
        if (earlier.moments[i].line == at.line && earlier.moments[i].number >= at.number)
            return true;
    }
    return host_has_seen(at);
}

static void add_point(dependencies *earlier, timeline_point at)
{
    if (includes(*earlier, at))
        return;
    dependencies grown = {allocate_zeroed((earlier->count + 1) * sizeof at), 0};
    for (size_t i = 0; i < earlier->count; i++) {
        if (earlier->moments[i].line != at.line && !host_has_seen(earlier->moments[i]))
            grown.moments[grown.count++] = earlier->moments[i];
    }
    grown.moments[grown.count++] = at;
    free(earlier->moments);
    *earlier = grown;
}

static void note_use(cl_event command, buffer_use use)
{
    const earlier_use now = {command->at, use.buffer->origin, use.buffer->bytes, use.writes, .call = command->call};
    list *uses = &use.buffer->root->uses;
    for (list_link *link = uses->first; link;) {
        earlier_use *past = CONTAINER_OF(link, earlier_use, link);
        link = link->next;
        const bool same_queue = past->at.line == now.at.line;
        const bool races = !same_queue && (past->writes || now.writes) && !includes(command->follows, past->at) &&
                           ranges_overlap(past->origin, past->bytes, now.origin, now.bytes);
        if (races)
            report(CL_SUCCESS, now.call, "it %s a buffer that %s %s on another queue, with no order between them",
                   now.writes ? "writes" : "reads", past->call, past->writes ? "writes" : "reads");
        const bool replaced =
            same_queue && past->origin == now.origin && past->bytes == now.bytes && past->writes == now.writes;
        if (replaced || host_has_seen(past->at)) {
            list_remove(uses, &past->link);
            free(past);
        }
    }
    list_append(uses, &((earlier_use *)duplicate(&now, sizeof now))->link);
}

void order_add(cl_event command)
{
    dependencies *earlier = &command->queue->follows;
    for (size_t i = 0; i < command->awaited_count; i++) {
        cl_event awaited = command->awaited[i];
        add_point(earlier, awaited->at);
        for (size_t j = 0; j < awaited->follows.count; j++)
            add_point(earlier, awaited->follows.moments[j]);
    }
    command->follows =
        (dependencies){duplicate(earlier->moments, earlier->count * sizeof(timeline_point)), earlier->count};
    for (size_t i = 0; i < command->use_count && !command->base.context->lost; i++)
        note_use(command, command->uses[i]);
}

void order_synchronise(timeline_point at, dependencies earlier)
{
    if (!host_has_seen(at))
        at.line->synchronised = at.number;
    for (size_t i = 0; i < earlier.count; i++)
        order_synchronise(earlier.moments[i], (dependencies){0});
}

void order_forget(cl_mem buffer)
{
    for (list_link *link; (link = list_take_first(&buffer->uses)) != NULL;)
        free(CONTAINER_OF(link, earlier_use, link));
}

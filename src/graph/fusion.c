/* Finds the runs of recorded calls that work element by element, and has the kernel library queue each run again,
 * fused. The library has described its own calls. Fills and copies are described here. */
#include "algorithms/fusion/fused.h"
#include "base/log.h"
#include "base/numbers.h"
#include "graph/graph.h"
#include "launch/recorded_launch.h"
#include "transfer/transfer.h"

#include <stdlib.h>

enum {
    LONGEST_RUN = 256
};

/* A statement, and the commands that it stands for. */
typedef struct {
    size_t first;
    size_t end;
    const call_description *description; /* NULL for a fill or a copy */
} member;

typedef struct {
    ferry_graph *graph;
    ferry_site site;
    ferry_stream *stream; /* made on first need; what is queued on it goes into the recording */
    command_list recorded;
    text *notes;
    size_t count;
    member members[LONGEST_RUN];
    statement statements[LONGEST_RUN];
} fuser;

static bool is_movable(const ferry_graph *graph, const command_range *range)
{
    return range->address && range->reach == RANGE_EXACT && range_device(range) == graph->device &&
           range_has_buffer(range) && !range_moves(range) && !range->storage->buffer.kernels_cannot_write &&
           !range->storage->buffer.kernels_cannot_read && range->bytes <= 2 * GIB;
}

/* Whether it is a fill or a copy that could be a statement on elements of this size. */
static bool can_move(const ferry_graph *graph, const command *record, size_t element_bytes)
{
    uint64_t value;
    const bool is_fill = record->type->kind == COMMAND_FILL;
    bool can = is_fill ? transfer_fill_repeats(record, element_bytes, &value) : transfer_is_plain_copy(record);
    for (const command_range *range = record->ranges; can && range < record->ranges + record->range_count; range++)
        can = is_movable(graph, range) && ((uintptr_t)range->address | range->bytes) % element_bytes == 0;
    return can;
}

static size_t element_bytes_at(const statement *said, const command_range *range)
{
    for (const operand *array = said->inputs.arrays; array < said->inputs.arrays + said->inputs.count; array++) {
        if (array->given == range->address && array->count * array->element_bytes == range->bytes)
            return array->element_bytes;
    }
    for (const statement_output *output = said->outputs; output < said->outputs + said->output_count; output++) {
        const size_t bytes = ferry_type_size(output->choice.type);
        if (output->pointer == range->address && (output->reduces ? 1 : said->count) * bytes == range->bytes)
            return bytes;
    }
    return 0;
}

/* As its neighbours see the same memory, so that it can share their phase. 0 if there is no size at all. */
static size_t choose_element_bytes(const fuser *state, const command *record)
{
    for (size_t i = 0; i < state->count; i++) {
        for (size_t k = 0; k < record->range_count && state->members[i].description; k++) {
            const size_t bytes = element_bytes_at(&state->statements[i], &record->ranges[k]);
            if (bytes > 0 && can_move(state->graph, record, bytes))
                return bytes;
        }
    }
    static const size_t usual[] = {4, 8, 2, 1};
    for (size_t i = 0; i < COUNT_OF(usual); i++) {
        if (can_move(state->graph, record, usual[i]))
            return usual[i];
    }
    return 0;
}

static void describe_moves(fuser *state)
{
    for (size_t i = 0; i < state->count; i++) {
        if (state->members[i].description)
            continue;
        const command *record = &state->recorded.items[state->members[i].first]->record;
        const size_t bytes = choose_element_bytes(state, record);
        const bool is_fill = record->type->kind == COMMAND_FILL;
        uint64_t value = 0;
        if (is_fill)
            transfer_fill_repeats(record, bytes, &value);
        state->statements[i] = statement_of_move(record->site, (void *)record->ranges[0].address,
                                                 is_fill ? NULL : record->ranges[1].address, value, bytes,
                                                 record->ranges[0].bytes / bytes);
    }
}

static ferry_status keep_as_recorded(fuser *state, size_t first, size_t end)
{
    ferry_status status = FERRY_OK;
    for (size_t i = first; i < end && status == FERRY_OK; i++) {
        if (state->graph->stream_count > 1 || !command_is_event(&state->recorded.items[i]->record))
            status = command_list_append(&state->graph->recorded.commands, recorded_retain(state->recorded.items[i]));
    }
    return status;
}

/* What costs the host a call of the driver. */
static size_t count_launches(const command_list *commands, size_t first, size_t end)
{
    size_t count = 0;
    for (size_t i = first; i < end; i++)
        count += commands->items[i]->record.range_count > 0;
    return count;
}

static void mark_fused_kernels(const command_list *commands, size_t first)
{
    for (size_t i = first; i < commands->count; i++) {
        const launch_body *launch = launch_body_of(&commands->items[i]->record);
        commands->items[i]->has_note = launch && strcmp(launch->kernel->info.name, FUSED_KERNEL) == 0;
    }
}

/* Only a lone launch can make the passes itself. What else is there must only check it, and hold nothing back. */
static bool is_lone_launch(const command_list *commands)
{
    bool is_lone = commands->count > 0 && commands->items[0]->has_note;
    for (size_t i = 1; i < commands->count; i++)
        is_lone &= command_is_idle(&commands->items[i]->record);
    return is_lone;
}

/* False if the calls are better off as they were recorded. */
static bool try_to_fuse(fuser *state, size_t first, size_t end, bool is_whole)
{
    recording *sealed = &state->graph->recorded;
    const size_t before = sealed->commands.count;
    if (!state->stream && !(state->stream = ferry_stream_create_at(state->site, state->graph->device)))
        return false;
    describe_moves(state);
    fused_report report = {0};
    const fused_call call = {state->statements, state->count, is_whole, .report = &report};
    recording_borrow(sealed, state->stream, state->recorded.items[first]->stream_index);
    bool is_fused = fused_call_at(state->statements->site, state->stream, &call) == FERRY_OK && !sealed->failed;
    recording_borrow(NULL, state->stream, 0);
    if (!is_fused)
        log_line(FERRY_LOG_WARN, "some calls of a graph are not fused: %s", ferry_last_error());
    failure_release(sealed->failed);
    sealed->failed = NULL;

    mark_fused_kernels(&sealed->commands, before);
    const size_t launches = count_launches(&sealed->commands, before, sealed->commands.count);
    is_fused &= launches <= count_launches(&state->recorded, first, end);
    if (is_fused && is_whole && is_lone_launch(&sealed->commands))
        state->graph->passes_at_once = report.passes_at_once;
    if (is_fused)
        text_add(state->notes, text_view(&report.notes));
    else
        command_list_cut(&sealed->commands, before);
    text_free(&report.notes);
    return is_fused;
}

static bool only_events_follow(const fuser *state, size_t first)
{
    while (first < state->recorded.count && state->graph->stream_count == 1 &&
           command_is_event(&state->recorded.items[first]->record))
        first++;
    return first == state->recorded.count;
}

static ferry_status end_run(fuser *state)
{
    if (state->count == 0)
        return FERRY_OK;
    const size_t first = state->members[0].first;
    const size_t end = state->members[state->count - 1].end;
    const bool is_whole = state->graph->recorded.commands.count == 0 && only_events_follow(state, end);
    bool has_call = false;
    for (size_t i = 0; i < state->count; i++)
        has_call |= state->members[i].description != NULL;
    /* By itself, a fill or a copy gains only by becoming a kernel, which ferry_replay_while can skip. */
    const bool may_gain = state->count > 1 || (has_call ? is_whole : state->recorded.count > 1);
    failure *earlier = error_capture();
    const bool is_fused = may_gain && try_to_fuse(state, first, end, is_whole);
    error_restore(earlier);
    state->count = 0;
    return is_fused ? FERRY_OK : keep_as_recorded(state, first, end);
}

static ferry_status add_member(fuser *state, member added)
{
    recorded_command *const *commands = state->recorded.items;
    const bool changes_stream = state->count > 0 && state->graph->stream_count > 1 &&
                                commands[added.first]->stream_index != commands[state->members[0].first]->stream_index;
    const ferry_status status = changes_stream || state->count == LONGEST_RUN ? end_run(state) : FERRY_OK;
    if (added.description)
        state->statements[state->count] = statement_read(added.description->words);
    state->members[state->count++] = added;
    return status;
}

static ferry_status fuse_all(fuser *state)
{
    const list_link *link = state->graph->recorded.descriptions.first;
    ferry_status status = FERRY_OK;
    for (size_t next = 0; next < state->recorded.count && status == FERRY_OK;) {
        const call_description *description = link ? CONTAINER_OF(link, const call_description, link) : NULL;
        const command *record = &state->recorded.items[next]->record;
        if (description && description->first <= next)
            link = link->next;
        if (description && description->first == next) {
            status = add_member(state, (member){next, description->end, description});
            next = description->end;
            continue;
        }
        if (state->graph->stream_count == 1 && command_is_event(record)) {
            next++;
            continue;
        }
        if (record->origin.kind == ORIGIN_USER && choose_element_bytes(state, record) > 0)
            status = add_member(state, (member){next, next + 1, NULL});
        else if ((status = end_run(state)) == FERRY_OK)
            status = keep_as_recorded(state, next, next + 1);
        next++;
    }
    return status == FERRY_OK ? end_run(state) : status;
}

ferry_status graph_fuse(ferry_graph *graph, ferry_site site, text *notes)
{
    fuser *state = malloc(sizeof *state);
    if (!state)
        return error_out_of_host_memory();
    state->graph = graph;
    state->site = site;
    state->stream = NULL;
    state->recorded = graph->recorded.commands;
    state->notes = notes;
    state->count = 0;
    graph->recorded.commands = (command_list){0};
    const ferry_status status = fuse_all(state);
    ferry_stream_release(state->stream);
    command_list_free(&state->recorded);
    free(state);
    return status;
}

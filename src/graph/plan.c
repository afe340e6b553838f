/* From the commands as they were recorded to the steps of a replay, and what a replay must know of their memory. */
#include "base/numbers.h"
#include "graph/graph.h"
#include "launch/recorded_launch.h"
#include "memory/lookup.h"
#include "stream/listener.h"

#include <stdlib.h>
#include <string.h>

static bool is_launch(const command *record)
{
    const command_kind kind = record->type->kind;
    return kind == COMMAND_LAUNCH || kind == COMMAND_COPY || kind == COMMAND_FILL || kind == COMMAND_RAW;
}

static size_t count_launches(const command_list *commands)
{
    size_t count = 0;
    for (size_t i = 0; i < commands->count; i++)
        count += is_launch(&commands->items[i]->record);
    return count;
}

static bool gains_by_overlap(const command *record)
{
    const bool crosses_the_bus = record->type->kind == COMMAND_COPY &&
                                 range_is_on_host(&record->ranges[0]) != range_is_on_host(&record->ranges[1]);
    return record->type->kind == COMMAND_HOST_FUNCTION || (crosses_the_bus && record->ranges[0].bytes >= MIB);
}

/* The order of the calls is always a right one, and a wait across streams costs as much as four launches. So streams
 * stay apart only where the host or the bus can work meanwhile, and for check mode to look for races between them. */
static size_t count_streams(const ferry_graph *graph)
{
    const recording *recorded = &graph->recorded;
    bool stay_apart = graph->device->info.is_checked;
    for (size_t i = 0; i < recorded->commands.count; i++)
        stay_apart |= gains_by_overlap(&recorded->commands.items[i]->record);
    return stay_apart && recorded->stream_count <= RECORDING_STREAMS ? recorded->stream_count : 1;
}

typedef struct {
    command_range range;
    box area;
    ferry_site site;
    size_t step;
} memory_use;

static int compare_numbers(uintptr_t a, uintptr_t b)
{
    return (a > b) - (a < b);
}

static int compare_memory(const command_range *a, const command_range *b)
{
    if (a->storage || b->storage)
        return compare_numbers((uintptr_t)a->storage, (uintptr_t)b->storage);
    return a->address != b->address ? compare_numbers((uintptr_t)a->address, (uintptr_t)b->address)
                                    : compare_numbers(a->bytes, b->bytes);
}

static int compare_uses(const void *left, const void *right)
{
    const memory_use *a = left;
    const memory_use *b = right;
    const int order = compare_memory(&a->range, &b->range);
    return order != 0 ? order : compare_numbers(a->step, b->step);
}

static void note_host_array(ferry_graph *graph, const memory_use *use)
{
    const host_array added = {use->range.address, use->range.bytes, use->site};
    const host_array *last = graph->host_array_count > 0 ? &graph->host_arrays[graph->host_array_count - 1] : NULL;
    if (!use->range.is_snapshot && added.bytes > 0 &&
        (!last || last->address != added.address || last->bytes != added.bytes))
        graph->host_arrays[graph->host_array_count++] = added;
}

/* Until an allocation is known to be live, its storage may be gone. */
static ferry_status borrow(ferry_graph *graph, const memory_use *use)
{
    const command_range *range = &use->range;
    if (!range->storage && range->address)
        note_host_array(graph, use);
    if (!range->storage || !range->address)
        return FERRY_OK;
    const allocation *record = allocation_find(range->address);
    if (!record || record->phase != ALLOCATION_LIVE || record->storage != range->storage ||
        (!record->behaviour->is_image && record->bytes != range->allocation_bytes))
        return ferry_set_error_at(use->site, FERRY_ERR_INVALID,
                                  "this call was recorded with memory that has been freed since. A graph can own only "
                                  "its device's plain, pinned and mapped memory: free the rest after the graph.");
    if (graph->borrowed_count == 0 || graph->borrowed[graph->borrowed_count - 1].life.record != record)
        graph->borrowed[graph->borrowed_count++] =
            (borrowed_memory){allocation_refer(record), use->site, record->allocated_at};
    return FERRY_OK;
}

static void claim(ferry_graph *graph, const memory_use *use)
{
    const command_range *range = &use->range;
    if (!range->storage && !range_writes(range))
        return;
    graph->has_moving_memory |= range_moves(range);
    graph->has_stand_ins |= range->storage && range->storage->is_copied_per_launch;
    command_range *last = graph->claim_count > 0 ? &graph->claims[graph->claim_count - 1] : NULL;
    if (last && compare_memory(last, range) == 0 &&
        (range->storage || memcmp(&graph->claimed_areas[graph->claim_count - 1], &use->area, sizeof use->area) == 0)) {
        last->access |= range->access;
        return;
    }
    graph->claimed_areas[graph->claim_count] = use->area;
    graph->claims[graph->claim_count++] = *range;
}

static ferry_status list_memory(ferry_graph *graph)
{
    const command_list *commands = &graph->recorded.commands;
    size_t count = 0;
    for (size_t i = 0; i < commands->count; i++)
        count += commands->items[i]->record.range_count;
    memory_use *uses = malloc((count + 1) * sizeof *uses);
    free(graph->borrowed);
    free(graph->host_arrays);
    free(graph->claims);
    free(graph->claimed_areas);
    graph->borrowed = malloc((count + 1) * sizeof *graph->borrowed);
    graph->host_arrays = malloc((count + 1) * sizeof *graph->host_arrays);
    graph->claims = malloc((count + 1) * sizeof *graph->claims);
    graph->claimed_areas = malloc((count + 1) * sizeof *graph->claimed_areas);
    graph->borrowed_count = graph->host_array_count = graph->claim_count = 0;
    if (!uses || !graph->borrowed || !graph->host_arrays || !graph->claims || !graph->claimed_areas) {
        free(uses);
        return error_out_of_host_memory();
    }
    for (size_t i = 0, next = 0; i < commands->count; i++) {
        const command *record = &commands->items[i]->record;
        for (size_t k = 0; k < record->range_count; k++)
            uses[next++] = (memory_use){record->ranges[k], command_area(record, k), record->site, i};
    }
    qsort(uses, count, sizeof *uses, compare_uses);
    ferry_status status = FERRY_OK;
    for (size_t i = 0; i < count && (status = borrow(graph, &uses[i])) == FERRY_OK; i++)
        claim(graph, &uses[i]);
    free(uses);
    return status;
}

static ferry_status make_steps(ferry_graph *graph)
{
    const command_list *commands = &graph->recorded.commands;
    graph->steps.items = calloc(commands->count + 1, sizeof *graph->steps.items);
    if (!graph->steps.items)
        return error_out_of_host_memory();
    for (size_t i = 0; i < commands->count; i++) {
        recorded_command *kept = commands->items[i];
        graph->has_host_functions |= kept->record.type->kind == COMMAND_HOST_FUNCTION;
        const bool is_preset = launch_body_of(&kept->record) && !graph->device->listeners;
        graph->steps.items[graph->steps.count++] =
            (graph_step){recorded_retain(kept), is_preset ? launch_preset(kept) : NULL};
    }
    return FERRY_OK;
}

static void print_step(ferry_graph *graph, size_t index, const char **notes)
{
    const recorded_command *kept = graph->recorded.commands.items[index];
    const command *record = &kept->record;
    const command_details details = command_describe(record, NULL);
    text *plan = &graph->plan;
    text_format(plan, "%3zu. ", index + 1);
    if (graph->stream_count > 1)
        text_format(plan, "stream %u: ", kept->stream_index + 1);
    text_format(plan, "%s%s", details.kind == COMMAND_LAUNCH ? "kernel " : "", details.label);
    if (kept->has_note) {
        const size_t length = strcspn(*notes, "\n");
        text_format(plan, ": %.*s\n", (int)length, *notes);
        *notes += length + ((*notes)[length] != '\0');
        return;
    }
    if (command_is_event(record))
        text_format(plan, " %zu", kept->event + 1);
    if (details.kind == COMMAND_COPY || details.kind == COMMAND_FILL)
        text_format(plan, " of %s", byte_count(details.bytes).text);
    if (record->origin.call)
        text_format(plan, " for %s", record->origin.call);
    if (record->site.file)
        text_format(plan, " (%s:%d)", record->site.file, record->site.line);
    text_add(plan, "\n");
}

static ferry_status describe(ferry_graph *graph, const char *notes)
{
    for (size_t i = 0; i < graph->recorded.commands.count; i++)
        print_step(graph, i, &notes);
    if (graph->passes_at_once > 0)
        text_format(&graph->plan, "One launch makes up to %zu passes.\n", graph->passes_at_once);
    for (const list_link *link = graph->recorded.kept.first; link; link = link->next)
        graph->info.scratch_bytes += CONTAINER_OF(link, const kept_memory, link)->bytes;
    graph->info.launches = count_launches(&graph->recorded.commands);
    graph->info.plan = text_view(&graph->plan);
    return graph->plan.failed ? error_out_of_host_memory() : FERRY_OK;
}

ferry_status graph_plan(ferry_graph *graph, ferry_site site)
{
    /* First, since it shows that the ranges can be looked at. */
    if (list_memory(graph) != FERRY_OK)
        return ferry_last_status();
    graph->info.recorded_launches = count_launches(&graph->recorded.commands);
    graph->stream_count = count_streams(graph);
    text notes = {0};
    const bool is_planned = graph_fuse(graph, site, &notes) == FERRY_OK && list_memory(graph) == FERRY_OK &&
                            make_steps(graph) == FERRY_OK && describe(graph, text_view(&notes)) == FERRY_OK;
    text_free(&notes);
    return is_planned ? FERRY_OK : ferry_last_status();
}

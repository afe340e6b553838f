/* A pipeline overlaps uploads, kernels and downloads on three streams: the caller's, which runs the work, and a branch
 * for each direction. Chunks rotate through a ring of slots, each with its own buffers, and events pass a slot from one
 * stream to the next. */
#include "pipeline/pipeline.h"

#include "base/numbers.h"
#include "base/origin.h"
#include "pipeline/callback.h"
#include "pipeline/plan.h"

#include <string.h>

typedef struct {
    ferry_chunk chunk;
    void *buffers[LAYOUT_MAX_ARRAYS];
    char *produced; /* pinned memory for the callbacks */
    char *consumed;
    ferry_event *finished; /* NULL unless the slot holds a chunk */
} slot;

/* `status` keeps the first error, after which the steps do nothing. */
typedef struct {
    ferry_site site;
    const ferry_pipeline_options *options;
    const item_layout *layout;
    pipeline_plan plan;
    ferry_stream *stream;
    ferry_stream *up; /* each is `stream` where there is nothing to overlap */
    ferry_stream *down;
    size_t known; /* the items that exist, as far as is known yet */
    bool has_ended;
    slot slots[FERRY_MAX_PIPELINE_DEPTH];
    ferry_status status;
} pipeline;

static bool is_ok(const pipeline *run)
{
    return run->status == FERRY_OK;
}

/* If a call failed, and is the first to, makes its error the stream's. */
static void keep_first_error(pipeline *run, ferry_status status)
{
    if (is_ok(run) && status != FERRY_OK) {
        error_locate(run->site);
        run->status = ferry_fail_at(FERRY_NOWHERE, run->stream, status, "%s", ferry_last_error());
    }
}

static void *check_created(pipeline *run, void *made)
{
    if (!made)
        keep_first_error(run, ferry_last_status());
    return made;
}

static void *pin(pipeline *run, const layout_array *array)
{
    const size_t bytes = plan_buffer_bytes(run->layout, array, run->plan.chunk);
    return check_created(
        run, ferry_alloc_at(run->site, ferry_stream_device_at(FERRY_NOWHERE, run->stream), FERRY_MEM_PINNED, bytes));
}

static void allocate_slot(pipeline *run, slot *place)
{
    for (size_t i = 0; i < run->layout->array_count && is_ok(run); i++) {
        const layout_array *array = &run->layout->arrays[i];
        const size_t bytes = plan_buffer_bytes(run->layout, array, run->plan.chunk);
        place->buffers[i] = check_created(run, ferry_scratch_at(run->site, run->stream, bytes));
        if (!array->start && is_ok(run))
            *(array->is_read ? &place->produced : &place->consumed) = pin(run, array);
    }
}

static ferry_stream *branch_if(pipeline *run, bool wanted)
{
    ferry_stream *branch = NULL;
    if (wanted && run->plan.depth > 1 && is_ok(run))
        branch = check_created(run, ferry_stream_branch_at(run->site, run->stream));
    return branch ? branch : run->stream;
}

static void begin(pipeline *run)
{
    for (size_t i = 0; i < run->plan.depth; i++)
        allocate_slot(run, &run->slots[i]);
    bool reads = false;
    bool writes = false;
    for (size_t i = 0; i < run->layout->array_count; i++) {
        reads |= run->layout->arrays[i].is_read;
        writes |= run->layout->arrays[i].is_written;
    }
    /* The branches start after the allocations, since earlier commands of the stream may still be using that scratch
     * memory. */
    run->up = branch_if(run, reads);
    run->down = branch_if(run, writes);
}

static void end(pipeline *run)
{
    failure *cause = error_capture();
    const bool had_failed = !is_ok(run);
    if (run->up != run->stream)
        keep_first_error(run, ferry_stream_join_at(run->site, run->up));
    if (run->down != run->stream)
        keep_first_error(run, ferry_stream_join_at(run->site, run->down));
    for (slot *place = run->slots; place < run->slots + run->plan.depth; place++) {
        for (size_t i = 0; i < run->layout->array_count; i++)
            keep_first_error(run, ferry_free_at(run->site, place->buffers[i]));
        keep_first_error(run, ferry_free_at(run->site, place->produced));
        keep_first_error(run, ferry_free_at(run->site, place->consumed));
        ferry_event_release(place->finished);
    }
    if (had_failed)
        error_raise(cause);
    failure_release(cause);
}

/* Fills the slot with the items from `start` on: those that the previous chunk has too, then new ones. */
static void produce(pipeline *run, const slot *place, const slot *previous, size_t start, size_t wanted_end)
{
    const size_t item_bytes = run->options->produced_bytes;
    if (run->known > start) {
        const size_t skipped = start - (previous->chunk.first - previous->chunk.before);
        memmove(place->produced, previous->produced + skipped * item_bytes, (run->known - start) * item_bytes);
    }
    while (is_ok(run) && !run->has_ended && run->known < wanted_end) {
        const size_t room = wanted_end - run->known;
        size_t count = room;
        failure *earlier = error_capture();
        char *items = place->produced + (run->known - start) * item_bytes;
        keep_first_error(run,
                         callback_check(earlier, "produce", run->options->produce(items, &count, run->options->user)));
        if (is_ok(run) && count > room)
            keep_first_error(run,
                             error_set(FERRY_ERR_INVALID, ".produce gave %zu items, with room for %zu.", count, room));
        run->known += count;
        run->has_ended = count == 0;
    }
}

/* False once the data has ended. */
static bool next_chunk(pipeline *run, slot *place, const slot *previous, item_range left)
{
    const size_t halo = run->layout->halo;
    const size_t before = smaller(halo, left.first);
    size_t end = smaller(left.end, capped_sum(left.first, run->plan.chunk));
    if (run->options->produce)
        produce(run, place, previous, left.first - before, smaller(run->layout->count, capped_sum(end, halo)));
    end = smaller(end, run->known);
    place->chunk = (ferry_chunk){
        .stream = run->stream,
        .first = left.first,
        .count = end - left.first,
        .before = before,
        .after = smaller(halo, run->known - end),
        .arrays = place->buffers,
    };
    return is_ok(run) && end > left.first;
}

static void order_streams(pipeline *run, ferry_stream *from, ferry_stream *to)
{
    if (from == to || !is_ok(run))
        return;
    ferry_event *event = ferry_record_at(run->site, from);
    keep_first_error(run, ferry_after_at(run->site, to, event));
    ferry_event_release(event);
}

static void upload(pipeline *run, const slot *place)
{
    const ferry_chunk *chunk = &place->chunk;
    for (size_t i = 0; i < run->layout->array_count && is_ok(run); i++) {
        const layout_array *array = &run->layout->arrays[i];
        if (!array->is_read)
            continue;
        const size_t first = chunk->first - (layout_has_halo(array) ? chunk->before : 0);
        const size_t count = chunk->count + (layout_has_halo(array) ? chunk->before + chunk->after : 0);
        const char *from = array->start ? array->start + first * array->item_bytes : place->produced;
        WITH_ORIGIN (ORIGIN_INTERNAL, "the pipeline")
            keep_first_error(run,
                             ferry_copy_at(run->site, run->up, place->buffers[i], from, count * array->item_bytes));
    }
}

static void download(pipeline *run, const slot *place)
{
    for (size_t i = 0; i < run->layout->array_count && is_ok(run); i++) {
        const layout_array *array = &run->layout->arrays[i];
        if (!array->is_written)
            continue;
        char *to = array->start ? array->start + place->chunk.first * array->item_bytes : place->consumed;
        WITH_ORIGIN (ORIGIN_INTERNAL, "the pipeline")
            keep_first_error(run, ferry_copy_at(run->site, run->down, to, place->buffers[i],
                                                place->chunk.count * array->item_bytes));
    }
}

static void queue_chunk(pipeline *run, slot *place)
{
    if (place->finished && run->up != run->down)
        keep_first_error(run, ferry_after_at(run->site, run->up, place->finished));
    ferry_event_release(place->finished);
    place->finished = NULL;

    upload(run, place);
    order_streams(run, run->up, run->stream);
    if (is_ok(run)) {
        failure *earlier = error_capture();
        keep_first_error(run, callback_check(earlier, "work", run->options->work(&place->chunk, run->options->user)));
    }
    order_streams(run, run->stream, run->down);
    download(run, place);
    if (is_ok(run))
        place->finished = check_created(run, ferry_record_at(run->site, run->down));
}

/* Waits for the slot's chunk, if it holds one, and gives it to the user. */
static void deliver(pipeline *run, slot *place)
{
    if (!place->finished || !is_ok(run))
        return;
    const ferry_pipeline_options *options = run->options;
    const ferry_chunk *chunk = &place->chunk;
    WITH_ORIGIN (ORIGIN_INTERNAL, "the pipeline")
        keep_first_error(run, ferry_event_wait_at(run->site, place->finished));
    ferry_event_release(place->finished);
    place->finished = NULL;
    if (options->consume && is_ok(run)) {
        failure *earlier = error_capture();
        keep_first_error(run,
                         callback_check(earlier, "consume",
                                        options->consume(place->consumed, chunk->first, chunk->count, options->user)));
    }
    if (options->progress && is_ok(run)) {
        failure *earlier = error_capture();
        keep_first_error(
            run, callback_check(earlier, "progress", options->progress(chunk->first + chunk->count, options->user)));
    }
}

static void run_chunks(pipeline *run, item_range left)
{
    const bool waits = run->options->produce || run->options->consume || run->options->progress;
    const size_t depth = run->plan.depth;
    size_t index = 0;
    for (; left.first < left.end && is_ok(run); index++) {
        slot *place = &run->slots[index % depth];
        if (waits)
            deliver(run, place);
        if (!is_ok(run) || !next_chunk(run, place, &run->slots[(index + depth - 1) % depth], left))
            break;
        queue_chunk(run, place);
        left.first += place->chunk.count;
    }
    for (size_t i = 0; waits && i < depth; i++)
        deliver(run, &run->slots[(index + i) % depth]);
}

static ferry_status refuse(ferry_site site, ferry_stream *stream)
{
    error_prefix("the pipeline: ");
    error_locate(site);
    return ferry_fail_at(FERRY_NOWHERE, stream, ferry_last_status(), "%s", ferry_last_error());
}

ferry_status pipeline_run(ferry_site site, ferry_stream *stream, const ferry_pipeline_options *options,
                          const item_layout *layout, item_range range)
{
    pipeline run = {
        .site = site,
        .options = options,
        .layout = layout,
        .stream = stream,
        .known = options->produce ? 0 : layout->count,
    };
    if (plan_pipeline(ferry_stream_device_at(FERRY_NOWHERE, stream), layout, range.end - range.first, options,
                      &run.plan) != FERRY_OK)
        return refuse(site, stream);
    begin(&run);
    run_chunks(&run, range);
    end(&run);
    return run.status;
}

ferry_status ferry_pipeline_at(ferry_site site, ferry_stream *stream, const ferry_pipeline_options *options)
{
    if (!ferry_stream_device_at(site, stream))
        return ferry_last_status();
    ferry_pipeline_options full;
    item_layout layout;
    if (ferry_read_options_at(site, &full, sizeof full, options) != FERRY_OK || layout_read(&full, &layout) != FERRY_OK)
        return refuse(site, stream);
    return layout.count == 0 ? FERRY_OK : pipeline_run(site, stream, &full, &layout, (item_range){0, layout.count});
}

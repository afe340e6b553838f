/* ferry_team_step, over spread arrays. Each member computes the edges of its band first, so that its neighbours can
 * copy them while it computes the interior:
 *
 *       its stream:        wait for halos | edges | the interior
 *       its halo stream:                          | copy in the neighbours' edges */
#include "base/numbers.h"
#include "multi/reduction.h"
#include "multi/spread.h"

typedef struct {
    ferry_site site;
    ferry_team *team;
    const ferry_team_step_options *options;
    ferry_spread *arrays[2 * FERRY_MAX_ARRAYS]; /* inputs first */
    size_t input_count;
    size_t array_count;
    size_t edge; /* the rows at each end of a band that a neighbour needs */
    team_reduction reduction;
    partial_results partials[FERRY_MAX_MEMBERS];
    ferry_event *edges_done[FERRY_MAX_MEMBERS];
} team_step;

static ferry_status check_array(const team_step *step, const ferry_spread *array, bool is_input)
{
    const ferry_spread *first = step->array_count > 0 ? step->arrays[0] : array;
    if (array->team != step->team)
        return error_set(FERRY_ERR_INVALID, "it belongs to another team.");
    if (array->rows != first->rows)
        return error_set(FERRY_ERR_INVALID, "it has %zu rows, and the first array has %zu.", array->rows, first->rows);
    if (is_input && array->halo != first->halo)
        return error_set(FERRY_ERR_INVALID, "its halo is %zu, and the first input's is %zu. Create them alike.",
                         array->halo, first->halo);
    for (size_t i = 0; i < step->array_count && !is_input; i++) {
        if (step->arrays[i] == array)
            return error_set(FERRY_ERR_INVALID, "it is given twice. An array that is updated in place goes in .out "
                                                "alone, and a stencil needs a second array.");
    }
    return is_input ? spread_check_whole(array) : FERRY_OK;
}

static ferry_status add_arrays(team_step *step, ferry_spread *const *arrays, bool are_inputs)
{
    size_t count = FERRY_MAX_ARRAYS;
    while (count > 0 && !arrays[count - 1])
        count--;
    for (size_t i = 0; i < count; i++) {
        if (!arrays[i])
            return error_null(step->site, "a spread array");
        if (check_array(step, arrays[i], are_inputs) != FERRY_OK)
            return error_prefix(".%s[%zu]: ", are_inputs ? "in" : "out", i);
        step->arrays[step->array_count++] = arrays[i];
        step->input_count += are_inputs;
        step->edge = larger(step->edge, are_inputs ? 0 : arrays[i]->halo);
    }
    return FERRY_OK;
}

static ferry_status read_options(team_step *step)
{
    const ferry_team_step_options *options = step->options;
    if (!options->work)
        return error_set(FERRY_ERR_INVALID, ".work is not set. Give the function that queues one chunk's kernels.");
    ferry_status status = add_arrays(step, options->in, true);
    if (status == FERRY_OK)
        status = add_arrays(step, options->out, false);
    if (status != FERRY_OK)
        return status;
    if (!step->arrays[0])
        return error_null(step->site, "every spread array");
    return reduction_begin(&step->reduction, options->result, options->result_type, options->op);
}

static ferry_status wait_for_event(const team_step *step, ferry_stream *stream, ferry_event *event)
{
    return event ? ferry_after_at(step->site, stream, event) : FERRY_OK;
}

static bool feeds(const ferry_spread *array, size_t from, size_t to)
{
    return from != to && range_size(band_rows_from(&array->bands[to], &array->bands[from])) > 0;
}

/* The inputs' halos must have arrived, and the neighbours must have fetched the edges that will be overwritten. */
static ferry_status wait_for_exchanges(const team_step *step, size_t member)
{
    ferry_stream *stream = step->team->members[member].info.stream;
    ferry_status status = FERRY_OK;
    for (size_t i = 0; i < step->array_count; i++) {
        for (size_t m = 0; m < step->team->size && status == FERRY_OK; m++) {
            if (i < step->input_count ? m == member : feeds(step->arrays[i], member, m))
                status = wait_for_event(step, stream, step->arrays[i]->bands[m].halo_filled);
        }
    }
    return status;
}

static ferry_status work_on(team_step *step, size_t member, item_range rows)
{
    if (range_size(rows) == 0)
        return FERRY_OK;
    const ferry_spread *first = step->arrays[0];
    const size_t halo = step->input_count > 0 ? first->halo : 0;
    void *pointers[COUNT_OF(step->arrays)] = {0}; /* so that a launch refuses an array that was NULL */
    const ferry_chunk chunk = {
        .stream = step->team->members[member].info.stream,
        .first = rows.first,
        .count = range_size(rows),
        .before = smaller(halo, rows.first),
        .after = smaller(halo, first->rows - rows.end),
        .arrays = pointers,
        .member = member,
    };
    for (size_t i = 0; i < step->array_count; i++) {
        const size_t row = rows.first - (i < step->input_count ? chunk.before : 0);
        pointers[i] = band_row(step->arrays[i], &step->arrays[i]->bands[member], row);
    }
    return reduction_run_work(step->site, &step->reduction, &step->partials[member], step->options->work, chunk,
                              step->options->user);
}

/* The rows of the band that no neighbour needs. */
static item_range interior_of(const team_step *step, item_range own)
{
    const size_t top = own.first > 0 ? smaller(step->edge, range_size(own)) : 0;
    const size_t bottom = own.end < step->arrays[0]->rows ? smaller(step->edge, range_size(own) - top) : 0;
    return (item_range){own.first + top, own.end - bottom};
}

static ferry_status compute_band(team_step *step, size_t member, item_range own)
{
    const item_range interior = interior_of(step, own);
    if (work_on(step, member, (item_range){own.first, interior.first}) != FERRY_OK ||
        work_on(step, member, (item_range){interior.end, own.end}) != FERRY_OK)
        return ferry_last_status();
    if (range_size(interior) < range_size(own)) {
        step->edges_done[member] = ferry_record_at(step->site, step->team->members[member].info.stream);
        if (!step->edges_done[member])
            return ferry_last_status();
    }
    return work_on(step, member, interior);
}

static ferry_status queue_band(team_step *step, size_t member)
{
    team_member *owner = &step->team->members[member];
    const item_range own = step->arrays[0]->bands[member].own;
    if (range_size(own) == 0)
        return FERRY_OK;
    if (wait_for_exchanges(step, member) != FERRY_OK)
        return ferry_last_status();
    ferry_event *start = ferry_record_at(step->site, owner->info.stream);
    const ferry_status status = compute_band(step, member, own);
    ferry_event *end = status == FERRY_OK ? ferry_record_at(step->site, owner->info.stream) : NULL;
    step_timer_add(&owner->timer, start, end, range_size(own));
    return status;
}

static ferry_status fill_halo(const team_step *step, ferry_spread *array, size_t member)
{
    spread_band *band = &array->bands[member];
    if (range_size(band->held) == range_size(band->own))
        return FERRY_OK;
    ferry_stream *stream = step->team->members[member].halo_stream;
    /* The member's own edges come after every earlier step that read this halo. */
    ferry_status status = wait_for_event(step, stream, step->edges_done[member]);
    for (size_t from = 0; from < step->team->size && status == FERRY_OK; from++) {
        if (feeds(array, from, member) && (status = wait_for_event(step, stream, step->edges_done[from])) == FERRY_OK)
            status = band_copy(step->site, stream, array, band, &array->bands[from]);
    }
    if (status != FERRY_OK)
        return status;
    ferry_event_release(band->halo_filled);
    band->halo_filled = ferry_record_at(step->site, stream);
    return band->halo_filled ? FERRY_OK : ferry_last_status();
}

static ferry_status queue_step(team_step *step)
{
    for (size_t m = 0; m < step->team->size; m++) {
        if (queue_band(step, m) != FERRY_OK)
            return member_prefix_error(step->site, step->team, m);
    }
    for (size_t i = step->input_count; i < step->array_count; i++) {
        for (size_t m = 0; m < step->team->size; m++) {
            if (fill_halo(step, step->arrays[i], m) != FERRY_OK)
                return member_prefix_error(step->site, step->team, m);
        }
        step->arrays[i]->has_lost_rows = false;
    }
    return FERRY_OK;
}

static ferry_status store_error(ferry_site site, ferry_team *team)
{
    const ferry_status status = error_locate(site);
    team->failed = error_capture();
    return status;
}

static ferry_status run_step(team_step *step)
{
    ferry_team *team = step->team;
    ferry_status status = queue_step(step);
    for (size_t m = 0; m < team->size; m++)
        ferry_event_release(step->edges_done[m]);
    /* Only a wait can tell which member failed, and the chunks' values must have arrived before they are freed. */
    if (status != FERRY_OK)
        store_error(step->site, team);
    if (status != FERRY_OK || step->reduction.result)
        status = members_wait(step->site, team);
    for (size_t m = 0; m < team->size; m++)
        reduction_add(&step->reduction, &step->partials[m]);
    if (status == FERRY_OK)
        reduction_store(&step->reduction);
    return status;
}

static ferry_status step_team(ferry_site site, ferry_team *team, const ferry_team_step_options *given)
{
    if (team->failed)
        return error_raise(team->failed);
    ferry_team_step_options options;
    team_step step = {.site = site, .team = team, .options = &options};
    if (rebalance_after_loss(site, team) != FERRY_OK)
        return store_error(site, team);
    if (ferry_read_options_at(site, &options, sizeof options, given) != FERRY_OK || read_options(&step) != FERRY_OK) {
        error_prefix("the team's step: ");
        return store_error(site, team);
    }
    const ferry_status status = run_step(&step);
    return status == FERRY_OK || options.result ? status : store_error(site, team);
}

ferry_status ferry_team_step_at(ferry_site site, ferry_team *team, const ferry_team_step_options *options)
{
    const ferry_status status = team_enter(site, team);
    return status == FERRY_OK ? team_leave(site, team, step_team(site, team, options)) : status;
}

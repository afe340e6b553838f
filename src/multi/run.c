/* ferry_team_run. A thread for each member takes pieces from the scheduler and runs a pipeline on each. The pieces of a
 * member that is lost can be run again by the others. */
#include "multi/reduction.h"
#include "multi/team.h"
#include "os/clock.h"

typedef struct team_run team_run;

typedef struct {
    team_run *run;
    size_t index;
    os_thread thread;
    bool has_thread;
    partial_results partials;
    failure *failed;
    bool was_lost;
    item_range unfinished;
    size_t items;
    double seconds;
} runner;

struct team_run {
    ferry_site site;
    ferry_team *team;
    const ferry_team_run_options *options;
    ferry_pipeline_options pipeline;
    item_layout layout;
    failure *earlier; /* the caller's error, which a NULL kernel's message quotes */
    runner runners[FERRY_MAX_MEMBERS];

    os_mutex lock;
    item_scheduler scheduler;
    team_reduction reduction;
    double started;
    atomic_bool must_stop;
};

static ferry_status work_on_chunk(const ferry_chunk *chunk, void *user)
{
    runner *self = user;
    const team_run *run = self->run;
    ferry_chunk own = *chunk;
    own.member = self->index;
    return reduction_run_work(run->site, &run->reduction, &self->partials, run->options->work, own, run->options->user);
}

static bool can_survive(const runner *self)
{
    return self->was_lost && self->run->options->survive_loss && !self->run->layout.overwrites;
}

static bool run_piece(runner *self, item_range piece)
{
    team_run *run = self->run;
    team_member *member = &run->team->members[self->index];
    ferry_pipeline_options options = run->pipeline;
    options.user = self;
    pipeline_run(run->site, member->info.stream, &options, &run->layout, piece); /* the wait below returns its error */
    if (ferry_wait_at(FERRY_NOWHERE, member->info.stream) == FERRY_OK)
        return true;
    self->failed = error_capture();
    self->was_lost = member_note_loss(member);
    if (self->was_lost) {
        failure_release(self->failed);
        self->failed = error_capture();
    }
    if (!can_survive(self))
        run->must_stop = true;
    reduction_discard(&self->partials);
    return false;
}

static void take_pieces(void *argument)
{
    runner *self = argument;
    team_run *run = self->run;
    team_of_thread = run->team;
    error_restore(failure_retain(run->earlier));

    double now = run->started;
    for (item_range piece = run->scheduler.assignments[self->index].piece; range_size(piece) > 0 && !run->must_stop;) {
        const bool finished = run_piece(self, piece);
        os_lock(&run->lock);
        now = os_now(); /* under the lock, so that the scheduler's time never runs backwards */
        if (finished) {
            self->items += range_size(piece);
            reduction_add(&run->reduction, &self->partials);
        } else {
            self->unfinished = scheduler_drop(&run->scheduler, self->index);
        }
        piece = finished ? scheduler_next(&run->scheduler, self->index, now - run->started) : (item_range){0, 0};
        os_unlock(&run->lock);
    }
    self->seconds += now - run->started;
}

/* The calling thread serves the member with the largest share, so a run on one member starts no thread. */
static void run_round(team_run *run, schedule_kind schedule, const share_table *shares, item_range items)
{
    run->scheduler = scheduler_begin(schedule, shares, items, run->layout.multiple);
    run->started = os_now();
    const size_t own = shares_largest(shares);
    bool takes_part[FERRY_MAX_MEMBERS];
    for (size_t m = 0; m < FERRY_MAX_MEMBERS; m++)
        takes_part[m] = range_size(run->scheduler.assignments[m].piece) > 0;

    for (size_t m = 0; m < FERRY_MAX_MEMBERS; m++) {
        runner *other = &run->runners[m];
        other->has_thread =
            takes_part[m] && m != own && os_thread_start(&other->thread, "ferry-team", take_pieces, other);
    }
    for (size_t m = 0; m < FERRY_MAX_MEMBERS; m++) {
        if (takes_part[m] && !run->runners[m].has_thread)
            take_pieces(&run->runners[m]);
    }
    for (size_t m = 0; m < FERRY_MAX_MEMBERS; m++) {
        if (run->runners[m].has_thread)
            os_thread_join(&run->runners[m].thread);
    }
}

static ferry_status report_member_error(const team_run *run, size_t member)
{
    const runner *failed = &run->runners[member];
    error_raise(failed->failed);
    const ferry_status status = member_prefix_error(run->site, run->team, member);
    if (!failed->was_lost || !run->layout.overwrites)
        return status;
    return ferry_set_error_at(FERRY_NOWHERE, status,
                              "%s\nIt was updating items %zu to %zu in place, so the others cannot do them again.",
                              ferry_last_error(), failed->unfinished.first, failed->unfinished.end - 1);
}

/* Runs the items, then whatever lost members left of them. */
static ferry_status run_range(team_run *run, schedule_kind schedule, const share_table *shares, item_range items)
{
    run_round(run, schedule, shares, items);
    item_range left[FERRY_MAX_MEMBERS + 1] = {[FERRY_MAX_MEMBERS] = run->scheduler.left};
    for (size_t m = 0; m < FERRY_MAX_MEMBERS; m++) {
        if (run->runners[m].failed && !can_survive(&run->runners[m]))
            return report_member_error(run, m);
        left[m] = run->runners[m].unfinished;
        run->runners[m].unfinished = (item_range){0, 0};
    }
    ferry_status status = FERRY_OK;
    for (size_t i = 0; i <= FERRY_MAX_MEMBERS && status == FERRY_OK; i++) {
        share_table survivors;
        if (range_size(left[i]) > 0 && (status = members_read_weights(run->team, NULL, &survivors)) == FERRY_OK)
            status = run_range(run, schedule == SCHEDULE_UNEVEN ? schedule : SCHEDULE_ADAPTIVE, &survivors, left[i]);
    }
    return status;
}

static void report_and_learn(const team_run *run, job_record *job, double seconds)
{
    share_table items = {0};
    share_table busy = {0};
    share_table speeds = {0};
    bool all_well = true;
    for (size_t m = 0; m < FERRY_MAX_MEMBERS; m++) {
        items.of[m] = (double)run->runners[m].items;
        busy.of[m] = run->runners[m].seconds;
        speeds.of[m] = busy.of[m] > 0 ? items.of[m] / busy.of[m] : 0;
        all_well &= !run->runners[m].failed;
    }
    members_report(run->team, &items, &busy);
    if (job && all_well)
        history_learn(job, &speeds, (double)run->layout.count / seconds);
}

static ferry_status run_all(team_run *run, share_table shares)
{
    const ferry_team_run_options *options = run->options;
    job_record *job = options->shares ? NULL : history_find(&run->team->history, options->work, run->layout.count);
    schedule_kind schedule = job ? history_plan(job, options->uneven, &shares) : SCHEDULE_STATIC;
    if (shares.of[shares_largest(&shares)] == shares_total(&shares))
        schedule = SCHEDULE_STATIC;

    for (size_t m = 0; m < FERRY_MAX_MEMBERS; m++)
        run->runners[m] = (runner){.run = run, .index = m};
    run->pipeline.work = work_on_chunk;
    run->earlier = error_capture();
    os_mutex_init(&run->lock);

    const double start = os_now();
    const ferry_status status = run_range(run, schedule, &shares, (item_range){0, run->layout.count});
    report_and_learn(run, job, os_now() - start);

    os_mutex_destroy(&run->lock);
    for (size_t m = 0; m < FERRY_MAX_MEMBERS; m++)
        failure_release(run->runners[m].failed);
    if (status == FERRY_OK)
        error_restore(run->earlier);
    else
        failure_release(run->earlier);
    return status;
}

static ferry_status read_options(team_run *run, share_table *shares)
{
    const ferry_team_run_options *options = run->options;
    run->pipeline = (ferry_pipeline_options){
        .work = options->work,
        .count = options->count,
        .halo = options->halo,
        .multiple = options->multiple,
    };
    for (size_t i = 0; i < FERRY_MAX_ARRAYS; i++)
        run->pipeline.arrays[i] = options->arrays[i];
    if (options->uneven && options->shares)
        return error_set(FERRY_ERR_INVALID, ".shares fixes the split, and .uneven leaves it open. Set one of them.");
    if (layout_read(&run->pipeline, &run->layout) != FERRY_OK ||
        reduction_begin(&run->reduction, options->result, options->result_type, options->op) != FERRY_OK)
        return ferry_last_status();
    return members_read_weights(run->team, options->shares, shares);
}

static ferry_status run_team(ferry_site site, ferry_team *team, const ferry_team_run_options *given)
{
    ferry_team_run_options options;
    team_run run = {.site = site, .team = team, .options = &options};
    share_table shares = {0};
    if (ferry_read_options_at(site, &options, sizeof options, given) != FERRY_OK ||
        read_options(&run, &shares) != FERRY_OK)
        return error_prefix("the team's run: ");
    /* Steps use the same streams, so wait for them first. Otherwise their errors would be taken for this run's. */
    ferry_status status = team->spreads.first || team->failed ? members_wait(site, team) : FERRY_OK;
    if (status == FERRY_OK && run.layout.count > 0)
        status = run_all(&run, shares);
    if (status == FERRY_OK)
        reduction_store(&run.reduction);
    return status;
}

ferry_status ferry_team_run_at(ferry_site site, ferry_team *team, const ferry_team_run_options *options)
{
    const ferry_status status = team_enter(site, team);
    return status == FERRY_OK ? team_leave(site, team, run_team(site, team, options)) : status;
}

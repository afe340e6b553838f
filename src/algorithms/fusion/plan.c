/* Plans greedily: each statement joins the last phase if it can, and opens a new one otherwise. Statements are then
 * tried later in the order, where they might share loads. Last, neighbouring phases become one kernel where the device
 * can synchronise its blocks between them. */
#include "algorithms/fusion/plan.h"

#include "base/numbers.h"

#include <stdlib.h>

enum {
    KERNEL_PARAMETERS = 50, /* with its own few and a condition's, they fit the 1,024 bytes that every device takes */
    /* Every block of a phase finishes its totals. Past this many elements there are too many partial results for that.
     */
    MOST_CARRIED = 1 << 25,
    MOST_REORDERED = 32 /* statements; each that may move costs another plan */
};

/* A statement's place in the order that is tried. */
typedef struct {
    const statement *said;
    bool joins_next; /* it was moved here to share a phase with the next */
} place;

static phase *open_phase(fusion_plan *plan)
{
    phase *next = &plan->phases[plan->phase_count++];
    phase_begin(next, next > plan->phases ? next - 1 : NULL);
    return next;
}

/* Adds them all to the last phase, or changes nothing. */
static bool try_to_add(fusion_plan *plan, const place *first, size_t count)
{
    phase *own = &plan->phases[plan->phase_count - 1];
    phase *last = plan->phase_count > 1 ? own - 1 : NULL;
    if (last && last->fold_count > 0 && last->count > MOST_CARRIED && first->said->count > 1)
        return false;
    phase tried[2] = {*own, last ? *last : *own};
    phase_context context = plan->context;
    for (size_t i = 0; i < count; i++) {
        if (!phase_add(&tried[0], last ? &tried[1] : NULL, first[i].said, &context))
            return false;
    }
    *own = tried[0];
    if (last)
        *last = tried[1];
    plan->context = context;
    return true;
}

/* A statement takes two more at most: one for the totals that are in its way, and one in which it is alone. */
static size_t most_phases(size_t statements)
{
    return 2 * statements + 2;
}

static void make_phases(fusion_plan *plan, const place *order, size_t count)
{
    plan->phase_count = 0;
    plan->context.slot_count = plan->context.fold_count = 0;
    const phase *own = open_phase(plan);
    for (size_t i = 0; i < count; i++) {
        if (order[i].joins_next && try_to_add(plan, &order[i], 2)) {
            i++;
            continue;
        }
        if (order[i].joins_next && own->step_count > 0)
            own = open_phase(plan);
        while (!try_to_add(plan, &order[i], 1))
            own = open_phase(plan);
    }
    if (own->fold_count > 0)
        open_phase(plan);
}

static size_t traffic_of(const fusion_plan *plan)
{
    size_t bytes = 0;
    for (size_t i = 0; i < plan->phase_count; i++)
        bytes = capped_sum(bytes, phase_traffic(&plan->phases[i]));
    return bytes;
}

/* Puts each statement off for as long as it can wait, if that saves loads: the statement that then needs it done often
 * loads the same arrays. */
static void choose_order(fusion_plan *plan, place *order, size_t count)
{
    make_phases(plan, order, count);
    if (count > MOST_REORDERED || plan->phase_count < 2 || count < 3)
        return;
    size_t phases = plan->phase_count;
    size_t traffic = traffic_of(plan);
    for (size_t moved = count - 2; moved-- > 0;) {
        place tried[MOST_REORDERED];
        memcpy(tried, order, count * sizeof *order);
        size_t at = moved;
        for (; at + 1 < count && statements_commute(order[moved].said, order[at + 1].said); at++)
            tried[at] = order[at + 1];
        if (at == moved || at + 1 == count)
            continue;
        tried[at] = (place){order[moved].said, true};
        make_phases(plan, tried, count);
        if (plan->phase_count > phases || traffic_of(plan) >= traffic)
            continue;
        phases = plan->phase_count;
        traffic = traffic_of(plan);
        memcpy(order, tried, count * sizeof *order);
    }
    make_phases(plan, order, count);
}

/* Notes where the blocks must synchronise, and returns how often. */
static size_t find_waits(fused_kernel *kernel)
{
    size_t waits = 0;
    for (size_t later = 1, since = 0; later < kernel->count; later++) {
        bool must_wait = kernel->phases[later].follows_last;
        for (size_t earlier = since; earlier < later; earlier++)
            must_wait |= phases_conflict(&kernel->phases[earlier], &kernel->phases[later]);
        kernel->waits[later] = must_wait;
        since = must_wait ? later : since;
        waits += must_wait;
    }
    return waits;
}

/* False if these phases cannot be one kernel. */
static bool choose_sync(fused_kernel *kernel, const phase_context *context, const fusion_limits *limits)
{
    size_t parameters = 0;
    size_t longest = 0;
    for (const phase *each = kernel->phases; each < kernel->phases + kernel->count; each++) {
        parameters += each->parameters + 4;
        longest = larger(longest, each->has_elements ? each->count : 0);
    }
    if (kernel->count > limits->most_phases || parameters > KERNEL_PARAMETERS)
        return false;
    const size_t waits = find_waits(kernel);
    const bool only_the_end_waits = waits == 1 && kernel->waits[kernel->count - 1] &&
                                    phase_is_one_block(&kernel->phases[kernel->count - 1], context);
    if (longest <= limits->one_block)
        kernel->sync = SYNC_IN_BLOCK;
    else if (waits == 0 && !kernel->loops)
        kernel->sync = SYNC_NEVER;
    else if (only_the_end_waits && limits->has_last_block && !kernel->loops)
        kernel->sync = SYNC_AT_END;
    else
        kernel->sync = SYNC_IN_GRID;
    return kernel->sync != SYNC_IN_GRID || longest <= limits->most_resident;
}

static void make_kernels(fusion_plan *plan, const fusion_limits *limits)
{
    fused_kernel whole = {.phases = plan->phases, .count = plan->phase_count, .loops = true};
    if (limits->loops && choose_sync(&whole, &plan->context, limits)) {
        plan->kernels[plan->kernel_count++] = whole;
        return;
    }
    for (size_t first = 0; first < plan->phase_count;) {
        fused_kernel *own = &plan->kernels[plan->kernel_count++];
        fused_kernel longer = {.phases = &plan->phases[first], .count = 1};
        for (; first + longer.count <= plan->phase_count && choose_sync(&longer, &plan->context, limits);
             longer.count++)
            *own = longer;
        first += own->count;
    }
}

bool fusion_plan_make(fusion_plan *plan, const statement *statements, size_t count, const fusion_limits *limits)
{
    *plan = (fusion_plan){.context.one_block = limits->one_block,
                          .phases = malloc(most_phases(count) * sizeof *plan->phases),
                          .kernels = calloc(most_phases(count), sizeof *plan->kernels)};
    place *order = malloc(count * sizeof *order);
    const bool has_room = order && plan->phases && plan->kernels;
    if (has_room) {
        for (size_t i = 0; i < count; i++)
            order[i] = (place){&statements[i], false};
        choose_order(plan, order, count);
        make_kernels(plan, limits);
    }
    free(order);
    return has_room;
}

void fusion_plan_free(fusion_plan *plan)
{
    free(plan->phases);
    free(plan->kernels);
}

/* The dependence rules of fusion. A statement may join a phase if each range that it uses either is exactly one that
 * the phase uses, element for element, or does not conflict with any. */
#include "algorithms/fusion/phase.h"

#include "base/numbers.h"

static bool is_single(const statement *said)
{
    bool reduces = false;
    for (size_t k = 0; k < said->output_count; k++)
        reduces |= said->outputs[k].reduces;
    return said->count == 1 && !reduces;
}

/* Of no bytes for a scalar. */
static phase_access access_of_input(const statement *said, size_t slot)
{
    const operand *array = &said->inputs.arrays[slot];
    const ferry_input_kind kind = said->inputs.parameters[slot].kind;
    const access_pattern elements = is_single(said) ? ACCESS_ONE : ACCESS_EACH;
    return (phase_access){
        .start = array->given,
        .bytes = array->count * array->element_bytes,
        .element_bytes = array->element_bytes,
        .pattern = kind == FERRY_INPUT_ARRAY         ? elements
                   : kind == FERRY_INPUT_SCALAR_FROM ? ACCESS_ONE
                                                     : ACCESS_ANY,
        .slot = NO_SLOT,
    };
}

static phase_access access_of_output(const statement *said, const statement_output *output)
{
    const size_t bytes = ferry_type_size(output->choice.type);
    const bool is_one = output->reduces || is_single(said);
    return (phase_access){.start = output->pointer,
                          .bytes = is_one ? bytes : said->count * bytes,
                          .element_bytes = bytes,
                          .pattern = is_one ? ACCESS_ONE : ACCESS_EACH,
                          .slot = NO_SLOT};
}

static bool overlap(const phase_access *a, const phase_access *b)
{
    return a->slot == NO_SLOT && b->slot == NO_SLOT && a->bytes > 0 && b->bytes > 0 &&
           ranges_overlap((uintptr_t)a->start, a->bytes, (uintptr_t)b->start, b->bytes);
}

static bool are_same(const phase_access *a, const phase_access *b)
{
    return a->start == b->start && a->bytes == b->bytes && a->element_bytes == b->element_bytes &&
           a->pattern == b->pattern;
}

static bool overlaps_any(const phase_access *one, const phase_access *others, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        if (overlap(one, &others[i]))
            return true;
    }
    return false;
}

/* A reduction of this phase has no result until the next. */
static bool overlaps_a_fold(const phase *own, const phase_access *wanted)
{
    for (const phase_fold *fold = own->folds; fold < own->folds + own->fold_count; fold++) {
        const phase_access result = access_of_output(fold->said, fold->output);
        if (overlap(&result, wanted))
            return true;
    }
    return false;
}

static bool take_parameters(phase *own, size_t count)
{
    own->parameters += count;
    return own->parameters <= PHASE_PARAMETERS;
}

/* Gives `*found` the value that the access has by now, or for ACCESS_ANY the number of its load. */
static bool add_read(phase *own, phase_access wanted, int *found)
{
    for (const phase_access *store = own->stores; store < own->stores + own->store_count; store++) {
        if (overlap(store, &wanted)) {
            *found = store->value;
            return are_same(store, &wanted);
        }
    }
    size_t load = 0;
    while (load < own->load_count && !are_same(&own->loads[load], &wanted))
        load++;
    if (load == own->load_count) {
        if (!take_parameters(own, 1))
            return false;
        wanted.value = own->value_count++;
        own->loads[own->load_count++] = wanted;
    }
    *found = wanted.pattern == ACCESS_ANY ? (int)load : own->loads[load].value;
    return true;
}

/* It replaces an earlier store to the same place. */
static bool add_store(phase *own, phase_access added)
{
    for (phase_access *store = own->stores; store < own->stores + own->store_count; store++) {
        if (overlap(store, &added)) {
            store->value = added.value;
            return are_same(store, &added);
        }
    }
    if (!take_parameters(own, 1))
        return false;
    own->stores[own->store_count++] = added;
    return true;
}

void phase_begin(phase *next, const phase *last)
{
    next->has_elements = false;
    next->count = next->parameters = 0;
    next->value_count = 0;
    next->step_count = next->load_count = next->store_count = next->fold_count = next->total_count = 0;
    for (size_t k = 0; last && k < last->fold_count; k++) {
        phase_fold *total = &next->totals[next->total_count++];
        *total = last->folds[k];
        phase_access result = access_of_output(total->said, total->output);
        total->value = result.value = next->value_count++;
        add_store(next, result);
    }
    next->follows_last = next->total_count > 0;
}

/* Some blocks may start after the first has overwritten the number, so the phase before copies it to a slot of scratch
 * memory. */
static bool load_through_slot(phase *own, phase *last, phase_access *load, phase_context *context)
{
    phase_access copy = *load;
    if (!last || overlaps_a_fold(last, load) || !add_read(last, *load, &copy.value))
        return false;
    load->slot = copy.slot = context->slot_count++;
    own->follows_last = true;
    return add_store(last, copy);
}

/* A thread loads an element before it stores it, and a lone block has a barrier between its numbers' loads and stores.
 */
static bool order_loads_before_stores(phase *own, phase *last, phase_context *context)
{
    for (phase_access *load = own->loads; load < own->loads + own->load_count; load++) {
        for (const phase_access *store = own->stores; store < own->stores + own->store_count; store++) {
            if (!overlap(load, store) || (load->pattern == ACCESS_EACH && are_same(load, store)))
                continue;
            if (load->pattern != ACCESS_ONE ||
                (!phase_is_one_block(own, context) && !load_through_slot(own, last, load, context)))
                return false;
        }
    }
    return true;
}

static bool add_inputs(phase *own, phase_step *step)
{
    const input_set *inputs = &step->said->inputs;
    for (size_t slot = 0; slot < inputs->count; slot++) {
        const phase_access wanted = access_of_input(step->said, slot);
        const bool is_scalar = inputs->parameters[slot].kind == FERRY_INPUT_SCALAR;
        if ((wanted.pattern == ACCESS_ANY && !take_parameters(own, 1)) ||
            (!is_scalar && (overlaps_a_fold(own, &wanted) || !add_read(own, wanted, &step->inputs[slot]))))
            return false;
    }
    return take_parameters(own, inputs->checks_indices ? 2 : 0);
}

static bool add_outputs(phase *own, phase_step *step, phase_context *context)
{
    const statement *said = step->said;
    step->first_output = own->value_count;
    for (const statement_output *output = said->outputs; output < said->outputs + said->output_count; output++) {
        phase_access written = access_of_output(said, output);
        written.value = own->value_count++;
        if (overlaps_a_fold(own, &written))
            return false;
        if (output->reduces && own->fold_count < PHASE_FOLDS)
            own->folds[own->fold_count++] = (phase_fold){said, output, written.value, context->fold_count++};
        else if (output->reduces || !add_store(own, written))
            return false;
    }
    return true;
}

bool phase_add(phase *own, phase *last, const statement *said, phase_context *context)
{
    if (own->step_count == PHASE_STEPS || (!is_single(said) && own->has_elements && own->count != said->count))
        return false;
    phase_step *step = &own->steps[own->step_count++];
    *step = (phase_step){.said = said, .is_single = is_single(said)};
    if (!step->is_single) {
        own->has_elements = true;
        own->count = said->count;
    }
    return add_inputs(own, step) && add_outputs(own, step, context) && order_loads_before_stores(own, last, context);
}

bool phase_overwrites_a_number(const phase *own)
{
    bool overwrites = false;
    for (const phase_access *load = own->loads; load < own->loads + own->load_count; load++)
        overwrites |= load->pattern == ACCESS_ONE && overlaps_any(load, own->stores, own->store_count);
    return overwrites;
}

bool phases_conflict(const phase *earlier, const phase *later)
{
    bool conflict = false;
    for (const phase_access *store = earlier->stores; store < earlier->stores + earlier->store_count; store++)
        conflict |= overlaps_any(store, later->loads, later->load_count) ||
                    overlaps_any(store, later->stores, later->store_count);
    for (const phase_access *store = later->stores; store < later->stores + later->store_count; store++)
        conflict |= overlaps_any(store, earlier->loads, earlier->load_count);
    return conflict;
}

size_t phase_traffic(const phase *own)
{
    size_t bytes = 0;
    for (size_t i = 0; i < own->load_count; i++)
        bytes += own->loads[i].pattern == ACCESS_EACH ? own->loads[i].bytes : 0;
    for (size_t i = 0; i < own->store_count; i++)
        bytes += own->stores[i].pattern == ACCESS_EACH ? own->stores[i].bytes : 0;
    return bytes;
}

size_t phase_widest_element(const phase *own)
{
    size_t widest = 1;
    for (const phase_step *step = own->steps; step < own->steps + own->step_count; step++) {
        for (size_t k = 0; k < step->said->output_count && !step->is_single; k++)
            widest = larger(widest, ferry_type_size(step->said->outputs[k].choice.type));
        widest = step->is_single ? widest : inputs_widest(&step->said->inputs, widest);
    }
    return widest;
}

static bool writes_what_it_uses(const statement *writer, const statement *user)
{
    bool overlaps = false;
    for (const statement_output *output = writer->outputs; output < writer->outputs + writer->output_count; output++) {
        const phase_access written = access_of_output(writer, output);
        for (size_t slot = 0; slot < user->inputs.count; slot++) {
            const phase_access used = access_of_input(user, slot);
            overlaps |= overlap(&written, &used);
        }
        for (size_t k = 0; k < user->output_count; k++) {
            const phase_access used = access_of_output(user, &user->outputs[k]);
            overlaps |= overlap(&written, &used);
        }
    }
    return overlaps;
}

bool statements_commute(const statement *a, const statement *b)
{
    return !writes_what_it_uses(a, b) && !writes_what_it_uses(b, a);
}

/* The table of remembered calls has a fixed size, and a new call replaces the older of the two that share its set. */
#include "algorithms/repeat.h"

#include "algorithms/algorithm.h"

#include <stdlib.h>

enum {
    SETS = 128,
    WAYS = 2
};

typedef struct {
    os_spinlock lock;
    unsigned oldest;
    struct {
        codegen_key key;
        repeated_launch launch;
    } ways[WAYS];
} repeat_set;

struct repeat_table {
    repeat_set sets[SETS];
};

struct repeat_table *repeat_create_table(void)
{
    return calloc(1, sizeof(struct repeat_table));
}

void repeat_add_number(repeat *call, uint64_t number)
{
    codegen_key_add(&call->key, &number, sizeof number);
}

void repeat_add_text(repeat *call, const char *words_or_null)
{
    codegen_key_add(&call->key, &(const bool){words_or_null != NULL}, sizeof(bool));
    if (words_or_null)
        codegen_key_add_text(&call->key, words_or_null);
}

void repeat_add_pointer(repeat *call, const void *pointer)
{
    repeat_add_number(call, (uintptr_t)pointer);
    call->pointers[call->pointer_count++] = pointer;
}

bool repeat_add_inputs(repeat *call, const input_options *given)
{
    repeat_add_pointer(call, given->in);
    repeat_add_number(call, given->in_type);
    repeat_add_number(call, given->count);
    repeat_add_text(call, given->expression);
    for (const ferry_input *input = given->named; input < given->named + FERRY_MAX_INPUTS; input++) {
        if (input->kind == FERRY_INPUT_NONE && !input->name)
            continue;
        if (input->kind == FERRY_INPUT_TABLE)
            return false;
        const uint32_t kinds[] = {input->kind, input->type, input->value.kind, input->value.type};
        repeat_add_text(call, input->name);
        codegen_key_add(&call->key, kinds, sizeof kinds);
        if (input->kind == FERRY_INPUT_SCALAR) {
            repeat_add_number(call, input->value.as.unsigned_integer);
            continue;
        }
        repeat_add_pointer(call, input->value.as.pointer);
        repeat_add_number(call, input->value.count);
        repeat_add_number(call, input->value.element_bytes);
    }
    return true;
}

static bool takes_memory(const ferry_arg *arg)
{
    return arg->kind >= FERRY_ARG_POINTER && arg->kind <= FERRY_ARG_VALUE;
}

/* The memory may have been freed since, and its address given to a smaller allocation or to another kind. */
static bool is_on_device(const job *work, const ferry_arg *arg)
{
    ferry_pointer_info place;
    return ferry_pointer_describe_at(FERRY_NOWHERE, arg->as.pointer, &place, sizeof place) == FERRY_OK &&
           place.kind == FERRY_MEM_DEVICE && place.device == work->device &&
           arg->count * arg->element_bytes <= place.bytes - ((uintptr_t)arg->as.pointer - (uintptr_t)place.base);
}

static bool is_still_valid(job *work, const repeated_launch *launch)
{
    for (const ferry_arg *arg = launch->args; arg < launch->args + launch->count; arg++) {
        if (takes_memory(arg) && arg->as.pointer != launch->zeros && !is_on_device(work, arg))
            return false;
    }
    return !launch->zeros || job_zeros(work) == launch->zeros;
}

static repeat_set *set_of(const job *work, const codegen_key *key)
{
    return &work->library->repeats->sets[codegen_key_hash(key) % SETS];
}

/* WAYS if the set lacks it. */
static unsigned way_of(const repeat_set *set, const codegen_key *key)
{
    unsigned way = 0;
    while (way < WAYS &&
           (set->ways[way].key.length != key->length || memcmp(set->ways[way].key.bytes, key->bytes, key->length) != 0))
        way++;
    return way;
}

static void copy_launch(repeated_launch *to, const repeated_launch *from)
{
    memcpy(to, from, offsetof(repeated_launch, args) + from->count * sizeof *from->args);
}

static bool identify(const job *work, const void *options, repeat *call)
{
    if (!work->algorithm->identify || !options || ferry_is_recording(work->stream) || tuning_is_being_tried())
        return false;
    /* Settings stay in memory until the device closes, so their addresses tell them apart. Each stream has its own
     * zeros. */
    const library *state = work->library;
    const void *const context[] = {work->algorithm, work->stream, state->tuning, state->remembered[work->family]};
    call->key.length = call->pointer_count = 0;
    codegen_key_add(&call->key, (const void *)context, sizeof context);
    repeat_add_number(call, (uint64_t)work->family << 1 | state->family_is_forced);
    return work->algorithm->identify(call, options) && call->key.length <= sizeof call->key.bytes;
}

bool repeat_queue(job *work, const void *options, repeat *room)
{
    if (!identify(work, options, room))
        return false;
    repeated_launch *launch = &room->launch;
    repeat_set *set = set_of(work, &room->key);
    os_spin_lock(&set->lock);
    const unsigned way = way_of(set, &room->key);
    if (way < WAYS)
        copy_launch(launch, &set->ways[way].launch);
    os_spin_unlock(&set->lock);
    if (way < WAYS && (is_still_valid(work, launch) || !job_ok(work))) {
        job_launch_args(work, launch->program, launch->kernel, launch->grid, launch->args, launch->count);
        return true;
    }
    launch->program = NULL;
    launch->zeros = NULL;
    work->repeat = room;
    return false;
}

static bool is_callers(const repeat *call, const void *pointer)
{
    for (size_t i = 0; i < call->pointer_count; i++) {
        if (call->pointers[i] == pointer)
            return true;
    }
    return false;
}

void repeat_note_launch(job *work, ferry_program *program, const char *kernel, ferry_grid grid, const ferry_arg *args,
                        size_t count)
{
    repeated_launch *launch = &work->repeat->launch;
    bool stands_alone = !launch->program && count <= REPEAT_MOST_ARGUMENTS;
    /* Scratch memory, and copies of the host's arrays, belong to one call. */
    for (const ferry_arg *arg = args; arg < args + count && stands_alone; arg++)
        stands_alone =
            !takes_memory(arg) || arg->as.pointer == launch->zeros || is_callers(work->repeat, arg->as.pointer);
    if (!stands_alone) {
        work->repeat = NULL;
        return;
    }
    launch->program = program;
    launch->kernel = kernel;
    launch->grid = grid;
    launch->count = count;
    memcpy(launch->args, args, count * sizeof *args);
}

void repeat_remember(const job *work)
{
    const repeat *call = work->repeat;
    if (!call || !call->launch.program)
        return;
    repeat_set *set = set_of(work, &call->key);
    os_spin_lock(&set->lock);
    unsigned way = way_of(set, &call->key);
    if (way == WAYS)
        way = set->oldest++ % WAYS;
    memcpy(&set->ways[way].key, &call->key, offsetof(codegen_key, bytes) + call->key.length);
    copy_launch(&set->ways[way].launch, &call->launch);
    os_spin_unlock(&set->lock);
}

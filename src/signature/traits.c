/* Finds in a program's outline what each kernel may do: the alignment that it assumes, whether it may write through
 * a pointer to const, and whether it has local variables, barriers or program-scope state. Each function is read
 * once, and its traits pass up the call graph. */
#include "signature/analyses.h"

#include "base/array.h"
#include "base/error.h"
#include "base/log.h"
#include "signature/types.h"

/* Functions go by the numbers of their names, so that overloads and prototypes count as one. */
typedef struct {
    uint32_t caller;
    uint32_t callee;
} call;

typedef struct {
    const outline *program;
    kernel_traits *functions;
    kernel_traits everywhere; /* from program scope */
    call *calls;
    size_t call_count;
} analysis;

/* Such a kernel is never rewritten, so it has no second copy of any state. */
static const kernel_traits unknown = {
    .alignment = WIDEST_ALIGNMENT, .may_drop_const = true, .may_have_local_variables = true, .may_have_barriers = true};

/* Returns whether that changed anything. */
static bool merge(kernel_traits *whole, kernel_traits part)
{
    const kernel_traits before = *whole;
    whole->alignment = larger(whole->alignment, part.alignment);
    whole->may_drop_const |= part.may_drop_const;
    whole->may_have_local_variables |= part.may_have_local_variables;
    whole->may_have_barriers |= part.may_have_barriers;
    whole->keeps_state |= part.keeps_state;
    return whole->alignment != before.alignment || whole->may_drop_const != before.may_drop_const ||
           whole->may_have_local_variables != before.may_have_local_variables ||
           whole->may_have_barriers != before.may_have_barriers || whole->keeps_state != before.keeps_state;
}

/* The first of these take a pointer to void as a pointer to the type of another argument. */
static size_t alignment_for_built_in(const outline *program, uint32_t place, size_t widest_variable)
{
    const char *name = outline_spelling(program, place);
    if (SPELLING_IS_ANY(name, "async_work_group_copy", "async_work_group_strided_copy", "fract", "frexp", "lgamma_r",
                        "modf", "remquo", "sincos"))
        return widest_variable;
    if (text_starts_with(name, "vloada_") || text_starts_with(name, "vstorea_") || strstr(name, "sub_group_block_"))
        return strstr(name, "half16") ? 16 * sizeof(uint16_t) : USUAL_ALIGNMENT;
    return strcmp(name, "__builtin_assume_aligned") == 0 ? WIDEST_ALIGNMENT : 0;
}

static bool is_barrier(const char *built_in)
{
    return strstr(built_in, "barrier") || strstr(built_in, "work_group_") || strstr(built_in, "sub_group_") ||
           strcmp(built_in, "wait_group_events") == 0;
}

static kernel_traits traits_at(const outline *program, const declaration *function, uint32_t place)
{
    const declaration *meant = outline_meaning(program, place);
    const declared_type *type = &meant->type;
    const bool reaches_buffers =
        meant->role != DECLARES_TYPE && type->pointers > 0 && outline_holds(program, type) != 0;
    const bool is_variable = meant->role == DECLARES_VARIABLE && meant->name && (function || meant->name != place);
    const bool is_fixed = type->own.is_const || type->own.space == WORD_CONSTANT ||
                          (type->base && strcmp(type->base->spelling, "sampler_t") == 0);
    const bool may_drop_const = const_may_be_lost(program, function, place);
    if (may_drop_const && function)
        log_line(FERRY_LOG_DEBUG, "in %s, the pointer '%s' may lose its const",
                 outline_spelling(program, function->name), outline_spelling(program, place));
    return (kernel_traits){
        .alignment = reaches_buffers ? outline_base(program, type).alignment : 0,
        .may_drop_const = may_drop_const,
        .may_have_local_variables = is_variable && type->own.space == WORD_LOCAL,
        .keeps_state = is_variable && meant->outlives_launch && !is_fixed && type->own.space != WORD_LOCAL,
    };
}

static ferry_status read_items(analysis *found)
{
    const outline *program = found->program;
    const declaration *function = NULL;
    size_t widest_variable = 0;
    for (uint32_t place = program->first; place < program->end; place++) {
        const declaration *meant = outline_meaning(program, place);
        if (function && place > program->items[function->body].partner)
            function = NULL;
        if (meant->body && meant->name == place) {
            function = meant;
            widest_variable = 0;
        }
        const uint32_t caller = function ? program->items[function->name].symbol->number : 0;
        kernel_traits *traits = function ? &found->functions[caller] : &found->everywhere;
        widest_variable = larger(widest_variable, outline_base(program, &meant->type).alignment);
        if (meant->role != DECLARES_NOTHING)
            merge(traits, traits_at(program, function, place));
        else if (outline_is(program, place + 1, "("))
            merge(traits, (kernel_traits){.alignment = alignment_for_built_in(program, place, widest_variable),
                                          .may_have_barriers = function && place > function->body &&
                                                               is_barrier(outline_spelling(program, place))});
        if (!function || !outline_name(program, place)->definition)
            continue;
        call *added = ARRAY_ADD(found->calls, found->call_count);
        if (!added)
            return error_out_of_host_memory();
        *added = (call){caller, program->items[place].symbol->number};
    }
    return FERRY_OK;
}

/* A callee that is defined before its caller is settled in one round, and one after it in the round backwards. */
static void pass_to_callers(const analysis *found)
{
    for (bool has_changed = true; has_changed;) {
        has_changed = false;
        for (size_t i = 0; i < 2 * found->call_count; i++) {
            const call made = found->calls[smaller(i, 2 * found->call_count - 1 - i)];
            has_changed |= merge(&found->functions[made.caller], found->functions[made.callee]);
        }
    }
}

/* Free `found->functions` either way. */
static ferry_status analyse(const outline *program, analysis *found)
{
    *found = (analysis){.program = program, .everywhere.alignment = 1};
    found->functions = calloc(program->expanded.symbols.count + 1, sizeof *found->functions);
    if (!found->functions)
        return error_out_of_host_memory();
    const ferry_status status = program->doubt ? FERRY_OK : read_items(found);
    pass_to_callers(found);
    free(found->calls);
    return status;
}

uint32_t *traits_count_barriers(const outline *program)
{
    analysis found;
    uint32_t *before = analyse(program, &found) == FERRY_OK ? calloc((size_t)program->end + 1, sizeof *before) : NULL;
    for (uint32_t place = program->first; before && place < program->end; place++) {
        const bool waits = outline_is(program, place + 1, "(") &&
                           (outline_name(program, place)->definition
                                ? found.functions[program->items[place].symbol->number].may_have_barriers
                                : is_barrier(outline_spelling(program, place)));
        before[place + 1] = before[place] + waits;
    }
    free(found.functions);
    return before;
}

ferry_status traits_read(const outline *program, signature_list *signatures)
{
    analysis found;
    const ferry_status status = analyse(program, &found);
    const symbol *promise = symbols_find(&program->expanded.symbols, "FERRY_TESTS_ALIGNMENT_");
    for (size_t i = 0; status == FERRY_OK && i < signatures->count; i++) {
        kernel_signature *kernel = &signatures->kernels[i];
        const declaration *defined = program->doubt ? NULL : outline_find_kernel(program, kernel->name);
        kernel->traits = defined ? found.functions[program->items[defined->name].symbol->number] : unknown;
        merge(&kernel->traits, found.everywhere);
        if (promise && promise->times_set > 0)
            kernel->traits.alignment = TESTED_ALIGNMENT;
    }
    free(found.functions);
    return status;
}

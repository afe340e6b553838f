/* For check mode: kernels that watch the end of their `local` parameters themselves, since no host can see there.
 *
 * Each thread inspects the guards as it leaves, and is sure to see its own writes. So a kernel needs no barrier at its
 * end, which threads that return early would not all reach. */
#include "signature/rewrite.h"

#include "signature/item_writer.h"

#define LOCAL_OVERRUNS_PARAMETER "__ferry_overruns"
#define GUARD "__ferry_guard_%zu"
#define BYTES "__ferry_local_bytes_%zu"

static bool is_local(const kernel_signature *kernel, size_t parameter)
{
    return kernel->parameters[parameter].described.kind == FERRY_PARAMETER_LOCAL;
}

static bool can_be_guarded(const outline *program, const declaration *defined, const kernel_signature *kernel)
{
    bool has_local = false;
    for (size_t i = 0; i < kernel->parameter_count; i++) {
        const declaration *parameter = outline_parameter(program, defined, i);
        if (is_local(kernel, i) && !(parameter && parameter->name))
            return false;
        has_local |= is_local(kernel, i);
    }
    return has_local;
}

static void add_parameters(item_writer *state, const declaration *defined, const kernel_signature *kernel)
{
    write_up_to(state, state->program->items[defined->list].partner);
    for (size_t i = 0; i < kernel->parameter_count; i++) {
        if (is_local(kernel, i))
            text_format(state->writer.code, ", unsigned int " BYTES, i);
    }
    text_add(state->writer.code, ", __global unsigned int *" LOCAL_OVERRUNS_PARAMETER);
}

static void paint_guards(item_writer *state, const declaration *defined, const kernel_signature *kernel)
{
    write_past_brace(state, defined->body);
    for (size_t i = 0; i < kernel->parameter_count; i++) {
        if (is_local(kernel, i))
            text_format(state->writer.code,
                        "__local unsigned char *const " GUARD " = (__local unsigned char *)%s + " BYTES
                        "; ferry_paint_guard(" GUARD "); ",
                        i, outline_spelling(state->program, outline_parameter(state->program, defined, i)->name), i, i);
    }
    text_add(state->writer.code, "barrier(CLK_LOCAL_MEM_FENCE); ");
}

/* As one expression. */
static void inspect_guards(text *code, const kernel_signature *kernel)
{
    for (size_t i = 0; i < kernel->parameter_count; i++) {
        if (is_local(kernel, i))
            text_format(code, "ferry_inspect_guard(" GUARD ", " LOCAL_OVERRUNS_PARAMETER " + %zu), ", i, i);
    }
    text_add(code, "(void)0");
}

static void guard_kernel(item_writer *state, const declaration *defined, const kernel_signature *kernel)
{
    if (!can_be_guarded(state->program, defined, kernel))
        return;
    text *code = state->writer.code;
    add_parameters(state, defined, kernel);
    paint_guards(state, defined, kernel);
    const uint32_t closing = state->program->items[defined->body].partner;
    for (uint32_t place = defined->body; place < closing; place++) {
        if (!outline_is(state->program, place, "return"))
            continue;
        /* A loop, so that the two are still one statement under an `if`. */
        write_up_to(state, place);
        text_add(code, "for (");
        inspect_guards(code, kernel);
        text_add(code, ";;) ");
    }
    write_up_to(state, closing);
    inspect_guards(code, kernel);
    text_add(code, "; ");
}

void local_guards_add(const outline *program, const signature_list *signatures, text *rewritten)
{
    text_format(rewritten, "#define FERRY_LOCAL_GUARD_BYTES %d\n#include <ferry/kernels/local_guards.h>\n",
                LOCAL_GUARD_BYTES);
    write_changing_kernels(program, signatures, guard_kernel, rewritten);
}

bool local_guards_are_in(const kernel_signature *kernel)
{
    return kernel->parameter_count > 0 &&
           strcmp(kernel->parameters[kernel->parameter_count - 1].described.name, LOCAL_OVERRUNS_PARAMETER) == 0;
}

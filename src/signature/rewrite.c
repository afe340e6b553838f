#include "signature/rewrite.h"

#include "signature/item_writer.h"

#include <stdio.h>

#define BASE "__ferry_base_%zu"
#define OFFSET "__ferry_offset_%zu"

static void leave_out(item_writer *state, uint32_t place)
{
    write_up_to(state, place);
    state->written++;
}

static bool is_bare_kernel(const outline *program, const declaration *function)
{
    if (!function || function->next_parameter)
        return false;
    /* A prototype may be the one to say `kernel`. */
    while (function->role == DECLARES_FUNCTION && !function->is_kernel)
        function = &program->declarations[function->hidden];
    return function->is_kernel;
}

bool rewrite_would_add_dummies(const outline *program)
{
    for (size_t i = 0; i < program->declaration_count && !program->doubt; i++) {
        if (program->declarations[i].body && is_bare_kernel(program, &program->declarations[i]))
            return true;
    }
    return false;
}

/* NULL unless the outline and the compiler agree on the kernel's parameters. */
static const kernel_signature *signature_for_offsets(const outline *program, const signature_list *list,
                                                     const declaration *defined)
{
    const kernel_signature *kernel = list ? signatures_find(list, outline_spelling(program, defined->name)) : NULL;
    if (!kernel || signature_buffer_count(kernel) == 0 || outline_parameter(program, defined, kernel->parameter_count))
        return NULL;
    for (size_t i = 0; i < kernel->parameter_count; i++) {
        const declaration *parameter = outline_parameter(program, defined, i);
        if (!parameter || !parameter->name ||
            strcmp(outline_spelling(program, parameter->name), kernel->parameters[i].described.name) != 0)
            return NULL;
    }
    return kernel;
}

static void rename_buffers(item_writer *state, const declaration *defined, const kernel_signature *kernel)
{
    const outline *program = state->program;
    for (uint32_t place = defined->list; place < program->items[defined->list].partner; place++) {
        const declaration *meant = outline_meaning(program, place);
        for (size_t i = 0; meant->role == DECLARES_PARAMETER && i < kernel->parameter_count; i++) {
            if (parameter_is_buffer(&kernel->parameters[i].described) &&
                outline_is(program, place, kernel->parameters[i].described.name)) {
                leave_out(state, place);
                text_format(state->writer.code, BASE " ", i);
            }
        }
    }
}

static void add_offsets(item_writer *state, uint32_t closing, const kernel_signature *kernel, bool is_declaration)
{
    write_up_to(state, closing);
    for (size_t i = 0; i < kernel->parameter_count; i++) {
        if (parameter_is_buffer(&kernel->parameters[i].described))
            text_format(state->writer.code, is_declaration ? ", unsigned long " OFFSET " " : ", 0", i);
    }
}

/* __typeof__ repeats any parameter's type, whatever typedefs, qualifiers or array brackets spelled it. */
static void declare_buffers(item_writer *state, uint32_t brace, const kernel_signature *kernel)
{
    write_past_brace(state, brace);
    for (size_t i = 0; i < kernel->parameter_count; i++) {
        const ferry_parameter *parameter = &kernel->parameters[i].described;
        if (parameter_is_buffer(parameter))
            text_format(state->writer.code,
                        "__typeof__(" BASE ") %s = (__typeof__(" BASE "))((%s char *)" BASE " + " OFFSET "); ", i,
                        parameter->name, i, parameter->kind == FERRY_PARAMETER_CONSTANT ? "__constant" : "__global", i,
                        i);
    }
}

/* `opening` starts the list of a kernel's declaration or call. Returns false if the kernel stays as it is. */
static bool rewrite_list(item_writer *state, rewriting wanted, const declaration *meant, uint32_t opening)
{
    const outline *program = state->program;
    const declaration *defined = outline_find_kernel(program, outline_spelling(program, meant->name));
    const uint32_t closing = program->items[opening].partner;
    const bool is_declaration = meant->list == opening;
    if (wanted.adds_dummies && is_bare_kernel(program, defined)) {
        if (closing > opening + 1)
            leave_out(state, opening + 1);
        write_up_to(state, closing);
        text_add(state->writer.code, is_declaration ? "int " DUMMY_PARAMETER : "0");
        return true;
    }
    const kernel_signature *kernel =
        defined && closing > opening + 1 ? signature_for_offsets(program, wanted.with_offsets, defined) : NULL;
    if (kernel && is_declaration && meant->body)
        rename_buffers(state, meant, kernel);
    if (kernel)
        add_offsets(state, closing, kernel, is_declaration);
    if (kernel && is_declaration && meant->body)
        declare_buffers(state, meant->body, kernel);
    return kernel != NULL;
}

void rewrite_kernels(const outline *program, rewriting wanted, text *rewritten)
{
    item_writer state = {.program = program, .writer.code = rewritten};
    for (uint32_t place = program->first; place < program->end; place++) {
        const declaration *meant = outline_meaning(program, place);
        if (meant->role != DECLARES_FUNCTION)
            continue;
        uint32_t opening = place + 1;
        while (outline_is(program, opening, ")"))
            opening++;
        if (outline_is(program, opening, "(") && rewrite_list(&state, wanted, meant, opening))
            place = program->items[opening].partner;
    }
    write_rest(&state);
}

bool rewrite_gave_offsets(const kernel_signature *plain, const kernel_signature *variant)
{
    const size_t buffers = signature_buffer_count(plain);
    if (!variant || buffers == 0 || variant->parameter_count != plain->parameter_count + buffers)
        return false;
    for (size_t i = 0; i < plain->parameter_count; i++) {
        char name[48];
        (void)snprintf(name, sizeof name, BASE, i);
        if (parameter_is_buffer(&plain->parameters[i].described) &&
            strcmp(variant->parameters[i].described.name, name) != 0)
            return false;
    }
    return true;
}

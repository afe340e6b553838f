/* Keeps a kernel's local arrays out of its helper functions' code, for pocl.
 *
 * If every call of a static function passes the same local array, the optimiser writes the array's address into the
 * function. pocl then gives each block its own array, but only where the kernel itself names it. So the function
 * works on another array than its caller. The optimiser cannot know all calls of an external function, so such a
 * helper is made one. */
#include "signature/rewrite.h"

#include "base/error.h"
#include "signature/item_writer.h"

#include <stdlib.h>

static bool has_local_variables(const outline *program)
{
    for (size_t i = 0; i < program->declaration_count; i++) {
        if (program->declarations[i].role == DECLARES_VARIABLE && program->declarations[i].type.own.space == WORD_LOCAL)
            return true;
    }
    return false;
}

/* A pointer without an address space is generic from OpenCL C 2.0 on, and a small struct is passed as its members. */
static bool may_take_local_array(const outline *program, const declaration *function)
{
    for (uint32_t link = function->next_parameter; link; link = program->declarations[link].next_parameter) {
        const declared_type *type = &program->declarations[link].type;
        if (type->pointers > 0 ? type->target.space == WORD_LOCAL || type->target.space == WORD_ORDINARY
                               : outline_base(program, type).members_end != 0)
            return true;
    }
    return false;
}

static bool is_at_risk(const outline *program, const declaration *function)
{
    bool is_static = false;
    for (uint32_t at = outline_start_of(program, function); at < function->name; at++) {
        if (OUTLINE_IS_ANY(program, at, "always_inline", "__always_inline__"))
            return false;
        is_static |= outline_is(program, at, "static");
    }
    return is_static && may_take_local_array(program, function);
}

/* An inline function that is not static would have no definition. */
static void make_external(item_writer *out, const declaration *function)
{
    const outline *program = out->program;
    for (uint32_t at = outline_start_of(program, function); at < function->name; at++) {
        if (OUTLINE_IS_ANY(program, at, "static", "inline", "__inline", "__inline__") &&
            out->written <= program->items[at].token) {
            write_up_to(out, at);
            out->written++;
        }
    }
}

/* What holds for a name, so that all its declarations change together. */
typedef struct {
    bool is_at_risk;
    bool is_called; /* a header's other functions would all be compiled if they were external */
} helper;

ferry_status local_helpers_keep(const outline *program, text *rewritten)
{
    if (!has_local_variables(program))
        return FERRY_OK;
    helper *by_definition = calloc(program->declaration_count, sizeof *by_definition);
    if (!by_definition)
        return error_out_of_host_memory();
    for (uint32_t place = program->first; place < program->end; place++) {
        const declaration *meant = outline_meaning(program, place);
        const uint32_t definition = meant->role == DECLARES_FUNCTION ? outline_name(program, place)->definition : 0;
        if (definition && meant->name == place)
            by_definition[definition].is_at_risk |= is_at_risk(program, meant);
        else if (definition)
            by_definition[definition].is_called = true;
    }
    item_writer out = {.program = program, .writer.code = rewritten};
    for (uint32_t place = program->first; place < program->end; place++) {
        const declaration *meant = outline_meaning(program, place);
        const helper named = by_definition[outline_name(program, place)->definition];
        if (meant->role == DECLARES_FUNCTION && meant->name == place && named.is_at_risk && named.is_called)
            make_external(&out, meant);
    }
    free(by_definition);
    if (out.written > 0)
        write_rest(&out);
    return FERRY_OK;
}

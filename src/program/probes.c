/* What typedefs, structs and enums stand for. Drivers give only their names, so the compiler is asked: the source is
 * built again with an empty kernel for each type, whose required block size is the answer. No kernel runs. */
#include "program/compiler.h"

#include "base/array.h"
#include "base/log.h"
#include "driver/program_kernels.h"
#include "signature/types.h"
#include "source/embedded.h"

#include <stdio.h>

_Static_assert(FERRY_I8 == 1 && FERRY_F32 == 9 && FERRY_F16 == 11, "cl/probe.cl has these numbers");

enum {
    CODES_PER_LANE = 16
};

typedef struct {
    parameter_signature *parameter;
    unsigned dimensions; /* of the array that it points to */
    size_t same_as;      /* the first question about its type */
} question;

typedef struct {
    const compiler *with;
    const char *code;
    const outline *read;
    question *questions;
    size_t count;
} prober;

static bool is_set_by_source(const outline *read, token word)
{
    text name = {0};
    token_spell(word, &name);
    const symbol *found = symbols_find(&read->expanded.symbols, text_view(&name));
    text_free(&name);
    return read->doubt || (found && found->times_set > 0);
}

static void write_probe(const prober *state, text *code, size_t number)
{
    const question *asked = &state->questions[number];
    /* The driver's name is what was left after macros, so any macro that the source has of that name came later. */
    const char *name = asked->parameter->unresolved;
    lexer reader = lexer_start(name);
    for (token word = lexer_next(&reader); word.kind != TOKEN_END; word = lexer_next(&reader)) {
        if (word.kind == TOKEN_WORD && is_set_by_source(state->read, word))
            text_format(code, "#undef %.*s\n", (int)(word.end - word.start), word.start);
    }
    const size_t length = strlen(name);
    if (asked->parameter->described.kind == FERRY_PARAMETER_VALUE)
        text_format(code, "typedef __typeof__(%s)", name);
    else if (length > 0 && name[length - 1] == '*')
        text_format(code, "typedef __typeof__(%.*s)", (int)(length - 1), name);
    else
        text_format(code, "typedef __typeof__(*(%s)0)", name);
    text_format(code, " ferry_whole_%zu;\nFERRY_PROBE(ferry_probe_%zu, ferry_whole_%zu)\n", number, number, number);
    if (asked->dimensions == 0)
        return;
    text_format(code, "typedef __typeof__((*(ferry_whole_%zu *)0)", number);
    for (unsigned i = 0; i < asked->dimensions; i++)
        text_add(code, "[0]");
    text_format(code, ") ferry_part_%zu;\nFERRY_PROBE(ferry_element_%zu, ferry_part_%zu)\n", number, number, number);
}

static void read_probe(const prober *state, cl_program program, const char *kind, size_t number)
{
    char name[40];
    (void)snprintf(name, sizeof name, "ferry_%s_%zu", kind, number);
    size_t block[3];
    driver_read_required_block(state->with->device->hardware, program, name, block);
    if (block[0] == 0 || block[1] == 0 || block[2] == 0)
        return;
    parameter_signature *parameter = state->questions[number].parameter;
    const size_t code = block[1] - 1;
    if (code == 0)
        parameter->described.bytes = block[0] - 1;
    else
        type_set_number(&parameter->described, (ferry_type)(code % CODES_PER_LANE), (unsigned)(code / CODES_PER_LANE));
    parameter->alignment = larger(parameter->alignment, block[2] - 1);
}

static void read_answer(const prober *state, cl_program program, size_t number)
{
    read_probe(state, program, "probe", number);
    ferry_parameter *described = &state->questions[number].parameter->described;
    if (state->questions[number].dimensions > 0) {
        described->row_bytes = described->bytes;
        read_probe(state, program, "element", number);
    }
}

/* One type that cannot be probed fails the build, so the two halves are then asked apart. */
static ferry_status ask(const prober *state, size_t first, size_t count)
{
    text code = {0};
    text_format(&code, "%s\n%s\n", state->code, embedded_text("probe.cl"));
    const size_t without_probes = code.length;
    for (size_t i = first; i < first + count; i++) {
        if (state->questions[i].same_as == i)
            write_probe(state, &code, i);
    }
    cl_program program = NULL;
    ferry_status status = code.failed ? error_out_of_host_memory() : FERRY_OK;
    if (status == FERRY_OK && code.length > without_probes)
        status =
            driver_compile(compiler_driver(state->with), code.characters, COMPILE_WITHOUT_WARNINGS, &program, NULL);
    text_free(&code);
    for (size_t i = first; program && i < first + count; i++) {
        if (state->questions[i].same_as == i)
            read_answer(state, program, i);
    }
    driver_release_program(program);
    if (status != FERRY_ERR_BUILD)
        return status;
    if (count == 1) {
        log_line(FERRY_LOG_INFO, "the compiler cannot describe the type of '%s', so its arguments are not checked",
                 state->questions[first].parameter->described.declaration);
        return FERRY_OK;
    }
    status = ask(state, first, count / 2);
    return status == FERRY_OK ? ask(state, first + count / 2, count - count / 2) : status;
}

/* Handles and incomplete types are seen beforehand, since a compiler may print a line about a probe that fails. */
static ferry_status gather(prober *state, const declaration *declared, parameter_signature *parameter)
{
    const declared_type type = declared ? declared->type : (declared_type){0};
    if (!parameter->unresolved || (type.is_tagged && !outline_base(state->read, &type).members_end))
        return FERRY_OK;
    /* A launch refuses these on every driver, since a typedef can hide them from pocl 3.1, which then aborts. */
    if (type.base && type.pointers == 0 && type_read_handle(&(ferry_parameter){0}, type.base->spelling)) {
        parameter->described.kind = FERRY_PARAMETER_OPAQUE;
        type_set_number(&parameter->described, FERRY_UNTYPED, 1);
        return FERRY_OK;
    }
    size_t same_as = 0;
    while (same_as < state->count &&
           strcmp(state->questions[same_as].parameter->unresolved, parameter->unresolved) != 0)
        same_as++;
    /* A parameter of an unknown type is taken for an array, and has lost one dimension in becoming a pointer. */
    const bool has_rows = type.pointers == 1 && type.dimensions < UNKNOWN_DIMENSIONS - 1;
    question *added = ARRAY_ADD(state->questions, state->count);
    if (added)
        *added = (question){parameter, has_rows ? type.dimensions : 0, same_as};
    return added ? FERRY_OK : error_out_of_host_memory();
}

ferry_status probes_resolve(const compiler *with, const char *code, const outline *read, signature_list *signatures)
{
    prober state = {.with = with, .code = code, .read = read};
    ferry_status status = FERRY_OK;
    for (size_t k = 0; k < signatures->count; k++) {
        const kernel_signature *kernel = &signatures->kernels[k];
        const declaration *defined = outline_find_kernel(read, kernel->name);
        for (size_t i = 0; i < kernel->parameter_count && status == FERRY_OK; i++)
            status = gather(&state, outline_parameter(read, defined, i), &kernel->parameters[i]);
    }
    if (status == FERRY_OK && state.count > 0)
        status = ask(&state, 0, state.count);
    for (size_t i = 0; i < state.count; i++) {
        parameter_signature *parameter = state.questions[i].parameter;
        const parameter_signature *answered = state.questions[state.questions[i].same_as].parameter;
        parameter->described.type = answered->described.type;
        parameter->described.lanes = answered->described.lanes;
        parameter->described.bytes = answered->described.bytes;
        parameter->described.row_bytes = answered->described.row_bytes;
        parameter->alignment = answered->alignment;
    }
    free(state.questions);
    return status;
}

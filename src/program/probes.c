#include "program/probes.h"

#include "base/array.h"
#include "base/log.h"
#include "signature/opaque.h"
#include "signature/types.h"
#include "source/embedded.h"
#include "source/tokens.h"

#include <stdio.h>

_Static_assert(FERRY_I8 == 1 && FERRY_F32 == 9 && FERRY_F16 == 11, "cl/probe.cl has these numbers");

enum {
    CODES_PER_LANE = 16
};

typedef struct {
    const compiler *with;
    const char *code;
    parameter_signature **asked; /* the first parameter of each type */
    size_t count;
} prober;

static void write_probe(text *code, size_t number, const parameter_signature *parameter)
{
    /* The driver's name is what was left after macros, so any macro of that name came later. */
    const char *name = parameter->unresolved;
    lexer reader = lexer_start(name);
    for (token word = lexer_next(&reader); word.kind != TOKEN_END; word = lexer_next(&reader)) {
        if (word.kind == TOKEN_WORD)
            text_format(code, "#undef %.*s\n", (int)(word.end - word.start), word.start);
    }
    const size_t length = strlen(name);
    if (parameter->described.kind == FERRY_PARAMETER_VALUE)
        text_format(code, "typedef __typeof__(%s)", name);
    else if (length > 0 && name[length - 1] == '*')
        text_format(code, "typedef __typeof__(%.*s)", (int)(length - 1), name);
    else
        text_format(code, "typedef __typeof__(*(%s)0)", name);
    text_format(code, " ferry_probed_%zu;\nFERRY_PROBE(ferry_probe_%zu, ferry_probed_%zu)\n", number, number, number);
}

static void read_answer(const prober *state, cl_program program, size_t number)
{
    char name[40];
    (void)snprintf(name, sizeof name, "ferry_probe_%zu", number);
    cl_kernel kernel = cl.CreateKernel(program, name, NULL);
    if (!kernel)
        return;
    size_t answer[3] = {0};
    cl.GetKernelWorkGroupInfo(kernel, state->with->device->hardware->id, CL_KERNEL_COMPILE_WORK_GROUP_SIZE,
                              sizeof answer, answer, NULL);
    cl.ReleaseKernel(kernel);
    if (answer[0] == 0 || answer[1] == 0 || answer[2] == 0)
        return;

    parameter_signature *parameter = state->asked[number];
    const size_t code = answer[1] - 1;
    if (code == 0)
        parameter->described.bytes = answer[0] - 1;
    else
        type_set_number(&parameter->described, (ferry_type)(code % CODES_PER_LANE),
                        (unsigned)larger(1, code / CODES_PER_LANE));
    parameter->alignment = answer[2] - 1;
}

/* One type that cannot be probed fails the build, so the two halves are then asked apart. */
static ferry_status ask(const prober *state, size_t first, size_t count)
{
    text code = {0};
    text_format(&code, "%s\n%s\n", state->code, embedded_text("probe.cl"));
    for (size_t i = first; i < first + count; i++)
        write_probe(&code, i, state->asked[i]);
    cl_program program = NULL;
    ferry_status status = code.failed
                              ? error_out_of_host_memory()
                              : compiler_build(state->with, code.characters, COMPILE_WITHOUT_WARNINGS, &program, NULL);
    text_free(&code);
    if (status == FERRY_OK) {
        for (size_t i = first; i < first + count; i++)
            read_answer(state, program, i);
        cl.ReleaseProgram(program);
    }
    if (status != FERRY_ERR_BUILD)
        return status;
    if (count == 1) {
        log_line(FERRY_LOG_INFO, "the compiler cannot describe the type of '%s', so its arguments are not checked",
                 state->asked[first]->described.declaration);
        return FERRY_OK;
    }
    status = ask(state, first, count / 2);
    return status == FERRY_OK ? ask(state, first + count / 2, count - count / 2) : status;
}

static const parameter_signature *first_of_its_type(const prober *state, const parameter_signature *parameter)
{
    for (size_t i = 0; i < state->count; i++) {
        if (strcmp(state->asked[i]->unresolved, parameter->unresolved) == 0)
            return state->asked[i];
    }
    return NULL;
}

/* The tag of the struct that `type` is declared ahead as, by `struct TAG;` or `typedef struct TAG type;`. */
static token tag_declared_ahead(const char *code, const char *type)
{
    lexer reader = lexer_start(type);
    token name = lexer_next(&reader);
    const bool is_tag = TOKEN_IS_ANY(name, "struct", "union");
    if (is_tag)
        name = lexer_next(&reader);
    reader = lexer_start(code);
    for (token next = lexer_next(&reader); next.kind != TOKEN_END; next = lexer_next(&reader)) {
        if (!TOKEN_IS_ANY(next, "struct", "union"))
            continue;
        lexer ahead = reader;
        const token tag = lexer_next(&ahead);
        if (tokens_match(is_tag ? tag : lexer_next(&ahead), name) && token_is(lexer_next(&ahead), ";"))
            return tag;
    }
    return (token){.kind = TOKEN_END};
}

/* Worth seeing beforehand, since a compiler may print a line about a probe that fails. */
static bool is_plainly_incomplete(const char *code, const char *type)
{
    const token tag = tag_declared_ahead(code, type);
    if (tag.kind != TOKEN_WORD)
        return false;
    lexer reader = lexer_start(code);
    for (token next = lexer_next(&reader); next.kind != TOKEN_END; next = lexer_next(&reader)) {
        /* Its members, or a macro that may give it some. */
        if (tokens_match(next, tag) && TOKEN_IS_ANY(lexer_peek(&reader), "{", ",", ")"))
            return false;
    }
    return true;
}

static ferry_status gather(prober *state, parameter_signature *parameter)
{
    if (first_of_its_type(state, parameter) || is_plainly_incomplete(state->code, parameter->unresolved))
        return FERRY_OK;
    parameter_signature **added = ARRAY_ADD(state->asked, state->count);
    if (!added)
        return error_out_of_host_memory();
    *added = parameter;
    return FERRY_OK;
}

static ferry_status share_answer(prober *state, parameter_signature *parameter)
{
    const parameter_signature *answered = first_of_its_type(state, parameter);
    if (!answered)
        return FERRY_OK;
    parameter->described.type = answered->described.type;
    parameter->described.lanes = answered->described.lanes;
    parameter->described.bytes = answered->described.bytes;
    parameter->alignment = answered->alignment;
    return FERRY_OK;
}

static ferry_status for_each_unresolved(prober *state, const signature_list *signatures,
                                        ferry_status (*visit)(prober *, parameter_signature *))
{
    ferry_status status = FERRY_OK;
    for (size_t k = 0; k < signatures->count; k++) {
        const kernel_signature *kernel = &signatures->kernels[k];
        for (size_t i = 0; i < kernel->parameter_count && status == FERRY_OK; i++) {
            if (kernel->parameters[i].unresolved)
                status = visit(state, &kernel->parameters[i]);
        }
    }
    return status;
}

ferry_status probes_resolve(const compiler *with, const char *code, signature_list *signatures)
{
    opaque_resolve(code, signatures);
    prober state = {.with = with, .code = code};
    ferry_status status = for_each_unresolved(&state, signatures, gather);
    if (status == FERRY_OK && state.count > 0)
        status = ask(&state, 0, state.count);
    if (status == FERRY_OK)
        status = for_each_unresolved(&state, signatures, share_answer);
    free((void *)state.asked);
    return status;
}

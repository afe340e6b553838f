#include "signature/opaque.h"

#include "base/numbers.h"
#include "signature/types.h"
#include "source/tokens.h"

#include <stdlib.h>

enum {
    LONGEST_TYPEDEF_CHAIN = 4
};

typedef struct {
    const char *name;
    ferry_parameter_kind kind;
    unsigned dimensions;
} opaque_type;

static const opaque_type known[] = {
    {"image1d_buffer_t", FERRY_PARAMETER_IMAGE, 1}, {"image2d_t", FERRY_PARAMETER_IMAGE, 2},
    {"image3d_t", FERRY_PARAMETER_IMAGE, 3},        {"sampler_t", FERRY_PARAMETER_SAMPLER, 0},
    {"image1d_t", FERRY_PARAMETER_OPAQUE, 0},       {"image1d_array_t", FERRY_PARAMETER_OPAQUE, 0},
    {"image2d_array_t", FERRY_PARAMETER_OPAQUE, 0}, {"image2d_array_depth_t", FERRY_PARAMETER_OPAQUE, 0},
    {"image2d_depth_t", FERRY_PARAMETER_OPAQUE, 0}, {"queue_t", FERRY_PARAMETER_OPAQUE, 0},
};

static const opaque_type *find_known(token word)
{
    for (size_t i = 0; i < COUNT_OF(known); i++) {
        if (token_is(word, known[i].name))
            return &known[i];
    }
    return NULL;
}

/* Some drivers put qualifiers in front. */
static token last_token(const char *type)
{
    lexer reader = lexer_start(type);
    token last = lexer_next(&reader);
    while (lexer_peek(&reader).kind != TOKEN_END)
        last = lexer_next(&reader);
    return last;
}

bool opaque_read_name(ferry_parameter *parameter, const char *type)
{
    const opaque_type *found = find_known(last_token(type));
    if (found) {
        parameter->kind = found->kind;
        parameter->image_dimensions = found->dimensions;
    }
    return found != NULL;
}

/* Whether some `typedef ... name;` leads to one of these types. */
static bool is_opaque_typedef(const char *code, token name, unsigned links_left)
{
    lexer reader = lexer_start(code);
    for (token next = lexer_next(&reader); links_left > 0 && next.kind != TOKEN_END; next = lexer_next(&reader)) {
        if (!token_is(next, "typedef"))
            continue;
        token type = next;
        while (lexer_peek(&reader).kind == TOKEN_WORD) {
            type = token_is(next, "const") ? type : next;
            next = lexer_next(&reader);
        }
        if (tokens_match(next, name) && !tokens_match(type, name) && token_is(lexer_peek(&reader), ";") &&
            (find_known(type) || is_opaque_typedef(code, type, links_left - 1)))
            return true;
    }
    return false;
}

static void resolve(const char *code, parameter_signature *parameter)
{
    ferry_parameter *described = &parameter->described;
    if (!parameter->unresolved || described->kind != FERRY_PARAMETER_VALUE ||
        !is_opaque_typedef(code, last_token(parameter->unresolved), LONGEST_TYPEDEF_CHAIN))
        return;
    described->kind = FERRY_PARAMETER_OPAQUE;
    type_set_number(described, FERRY_UNTYPED, 1);
    free(parameter->unresolved);
    parameter->unresolved = NULL;
}

void opaque_resolve(const char *code, signature_list *signatures)
{
    for (size_t k = 0; k < signatures->count; k++) {
        for (size_t i = 0; i < signatures->kernels[k].parameter_count; i++)
            resolve(code, &signatures->kernels[k].parameters[i]);
    }
}

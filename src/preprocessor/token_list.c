#include "preprocessor/token_list.h"

#include "base/numbers.h"

#include <stdlib.h>

bool spelling_is_among(const char *spelling, const char *const *spellings)
{
    for (; *spellings; spellings++) {
        if (**spellings == *spelling && strcmp(*spellings, spelling) == 0)
            return true;
    }
    return false;
}

bool token_list_add(token_list *list, pp_token added)
{
    if (list->count == list->capacity) {
        const size_t capacity = larger(16, 2 * list->capacity);
        pp_token *tokens = realloc(list->tokens, capacity * sizeof *tokens);
        if (!tokens)
            return false;
        list->tokens = tokens;
        list->capacity = capacity;
    }
    list->tokens[list->count++] = added;
    return true;
}

void token_list_free(token_list *list)
{
    free(list->tokens);
    *list = (token_list){0};
}

void tokens_spell(const pp_token *tokens, size_t count, text *spelling)
{
    for (size_t i = 0; i < count; i++) {
        text_add(spelling, i > 0 && tokens[i].follows_space ? " " : "");
        text_add(spelling, tokens[i].symbol->spelling);
    }
}

void tokens_quote(const pp_token *tokens, size_t count, text *literal)
{
    text_add(literal, "\"");
    for (size_t i = 0; i < count; i++) {
        text_add(literal, i > 0 && tokens[i].follows_space ? " " : "");
        for (const char *at = tokens[i].symbol->spelling; *at; at++) {
            if (tokens[i].kind == TOKEN_QUOTED && (*at == '"' || *at == '\\'))
                text_add(literal, "\\");
            text_add_bytes(literal, at, 1);
        }
    }
    text_add(literal, "\"");
}

static void end_line(token_writer *writer)
{
    text_add(writer->code, "\n");
    writer->lines_ended++;
}

void token_writer_put(token_writer *writer, pp_token next)
{
    text *code = writer->code;
    while (writer->lines_ended + 1 < next.line)
        end_line(writer);
    const bool needs_own_line = next.kind == TOKEN_DIRECTIVE && next.symbol->spelling[0] == '#';
    if (needs_own_line && code->length > 0 && code->characters[code->length - 1] != '\n')
        end_line(writer);
    text_add_bytes(code, next.symbol->spelling, next.symbol->length);
    if (needs_own_line)
        end_line(writer);
    else
        text_add(code, " ");
}

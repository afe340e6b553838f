#include "signature/alignment.h"

#include "base/array.h"
#include "signature/types.h"
#include "source/tokens.h"

typedef struct {
    size_t alignment;
    size_t widest_mentioned;
    bool uses_typeof;
    bool tests_alignment;
    /* Macros and typedefs that stand for something pasted with ##, which may be any vector. */
    token *pasted;
    size_t pasted_count;
} findings;

/* Where a scan stands. */
typedef struct {
    lexer reader; /* after `word` */
    token word;
    token previous;
    token before_previous;
    token macro;       /* whose #define this is, or TOKEN_END */
    size_t depth;      /* of braces */
    bool defines_type; /* in a typedef, or the members of a struct */
    size_t type_depth; /* at which that began */
    bool type_is_pasted;
} place;

static bool is_qualifier(token word)
{
    return TOKEN_IS_ANY(word, "const", "volatile", "restrict", "__restrict", "__restrict__", "global", "__global",
                        "constant", "__constant", "__attribute__");
}

static token next_past_qualifiers(lexer *reader)
{
    token next = lexer_next(reader);
    while (is_qualifier(next))
        next = lexer_next(reader);
    return next;
}

static size_t vector_bytes(token word)
{
    if (word.end[-1] < '0' || word.end[-1] > '9')
        return 0;
    text name = {0};
    token_spell(word, &name);
    ferry_parameter shape = {0};
    type_read_name(&shape, text_view(&name), name.length);
    const size_t bytes = name.failed ? WIDEST_ALIGNMENT : shape.bytes;
    text_free(&name);
    return bytes;
}

/* `float8 sum` and `(float8)(0)` make values. Any other use may end up behind a pointer. */
static bool makes_a_value(const place *at)
{
    if (at->defines_type || at->reader.in_directive)
        return false;
    lexer ahead = at->reader;
    const token next = next_past_qualifiers(&ahead);
    const bool follows_name =
        at->before_previous.kind == TOKEN_WORD && !TOKEN_IS_ANY(at->before_previous, "return", "sizeof");
    return next.kind == TOKEN_WORD || (token_is(at->previous, "(") && token_is(next, ")") && !follows_name);
}

/* The reader stands after the word `aligned`. */
static size_t alignment_asked_for(lexer reader)
{
    if (!token_is(lexer_next(&reader), "("))
        return 0;
    const char *digits = lexer_next(&reader).start;
    size_t bytes = 0;
    const bool is_plain = *digits != '0' && text_read_size(&digits, &bytes) && token_is(lexer_next(&reader), ")");
    return is_plain && (bytes & (bytes - 1)) == 0 ? bytes : WIDEST_ALIGNMENT;
}

static bool is_pasted(const findings *found, token word)
{
    for (size_t i = 0; i < found->pasted_count; i++) {
        if (tokens_match(found->pasted[i], word))
            return true;
    }
    return false;
}

static void note_pasted(findings *found, token name)
{
    if (name.kind != TOKEN_WORD || is_pasted(found, name))
        return;
    token *added = ARRAY_ADD(found->pasted, found->pasted_count);
    if (added)
        *added = name;
    else
        found->alignment = larger(found->alignment, WIDEST_ALIGNMENT);
}

/* A cast, or a name for a pointer type. A kernel's parameters need no guess: the compiler describes those. */
static bool may_be_pointed_to(const place *at)
{
    lexer ahead = at->reader;
    token next = next_past_qualifiers(&ahead);
    const bool is_macro_argument = token_is(at->previous, "(") && at->before_previous.kind == TOKEN_WORD &&
                                   token_is(next, ",") && !at->reader.in_directive;
    if (token_is(next, "(") && lexer_close_bracket(&ahead).kind == TOKEN_MARK)
        next = next_past_qualifiers(&ahead);
    if (!token_is(next, "*"))
        return is_macro_argument;
    next = next_past_qualifiers(&ahead);
    return at->defines_type || token_is(next, ")") || next.kind == TOKEN_DIRECTIVE_END;
}

static void read_pasted(findings *found, place *at)
{
    const bool follows_paste = token_is(at->previous, "#") && token_is(at->before_previous, "#");
    const bool is_being_defined = at->word.start == at->macro.start;
    if (is_being_defined || (!follows_paste && !is_pasted(found, at->word)))
        return;
    note_pasted(found, at->macro);
    at->type_is_pasted = at->type_is_pasted || (at->defines_type && !at->reader.in_directive);
    if (may_be_pointed_to(at))
        found->alignment = larger(found->alignment, WIDEST_ALIGNMENT);
}

static void read_word(findings *found, const place *at)
{
    const size_t bytes = vector_bytes(at->word);
    found->widest_mentioned = larger(found->widest_mentioned, bytes);
    size_t assumed = bytes > 0 && !makes_a_value(at) ? bytes : 0;
    if (TOKEN_IS_ANY(at->word, "aligned", "__aligned__"))
        assumed = alignment_asked_for(at->reader);
    else if (TOKEN_IS_ANY(at->word, "ext_vector_type", "__ext_vector_type__", "vector_size", "__vector_size__"))
        assumed = WIDEST_ALIGNMENT;
    else if (TOKEN_IS_ANY(at->word, "typeof", "__typeof", "__typeof__"))
        found->uses_typeof = true;
    else if (at->word.start == at->macro.start && token_is(at->word, "FERRY_TESTS_ALIGNMENT_"))
        found->tests_alignment = true;
    found->alignment = larger(found->alignment, assumed);
}

static bool opens_members(const place *at)
{
    lexer ahead = at->reader;
    token next = lexer_next(&ahead);
    if (next.kind == TOKEN_WORD && !token_is(next, "__attribute__"))
        next = lexer_next(&ahead);
    return TOKEN_IS_ANY(next, "{", "__attribute__");
}

static void follow_statement(findings *found, place *at)
{
    if (!at->defines_type &&
        (token_is(at->word, "typedef") || (TOKEN_IS_ANY(at->word, "struct", "union") && opens_members(at)))) {
        at->defines_type = true;
        at->type_depth = at->depth;
    } else if (token_is(at->word, "{")) {
        at->depth++;
    } else if (token_is(at->word, "}") && at->depth > 0) {
        at->depth--;
    } else if (token_is(at->word, ";") && at->depth <= at->type_depth) {
        if (at->type_is_pasted)
            note_pasted(found, at->previous);
        at->defines_type = at->type_is_pasted = false;
    }
}

static void scan(findings *found, const char *code)
{
    place at = {.reader = lexer_start(code)};
    for (at.word = lexer_next(&at.reader); at.word.kind != TOKEN_END; at.word = lexer_next(&at.reader)) {
        if (at.before_previous.kind == TOKEN_DIRECTIVE && token_is(at.previous, "define"))
            at.macro = at.word;
        if (!at.reader.in_directive) {
            at.macro = (token){.kind = TOKEN_END};
            follow_statement(found, &at);
        }
        if (at.word.kind == TOKEN_WORD)
            read_word(found, &at);
        if (at.word.kind == TOKEN_WORD || at.word.kind == TOKEN_NUMBER)
            read_pasted(found, &at);
        at.before_previous = at.previous;
        at.previous = at.word;
    }
}

size_t alignment_assumed_by(const char *code)
{
    /* A macro may use one that is defined after it, so the scan repeats while it learns more of them. */
    enum {
        MAX_SCANS = 8
    };
    findings found = {.alignment = LEAST_ALIGNMENT};
    bool has_learned = true;
    for (unsigned scans = 0; has_learned && scans < MAX_SCANS; scans++) {
        const size_t known = found.pasted_count;
        scan(&found, code);
        has_learned = found.pasted_count > known;
    }
    free(found.pasted);
    if (found.tests_alignment)
        return TESTED_ALIGNMENT;
    if (has_learned)
        found.alignment = larger(found.alignment, WIDEST_ALIGNMENT);
    return found.uses_typeof ? larger(found.alignment, found.widest_mentioned) : found.alignment;
}

#include "signature/outline.h"

#include "base/array.h"
#include "base/error.h"
#include "signature/types.h"

enum {
    MARGIN = 2,
    MAX_NESTING = 256 /* of brackets, as in clang */
};

static const struct {
    word_class word;
    const char *spellings;
} keywords[] = {
    {WORD_STATEMENT, "if else for while do switch case default return goto sizeof vec_step _Alignof __alignof__ asm "
                     "__asm __asm__ __extension__"},
    {WORD_ATTRIBUTE, "__attribute__ __attribute _Alignas"},
    {WORD_TYPEOF, "typeof __typeof __typeof__"},
    {WORD_TYPE, "signed unsigned bool _Bool size_t ptrdiff_t intptr_t uintptr_t event_t sampler_t queue_t image1d_t "
                "image1d_buffer_t image2d_t image3d_t atomic_int "
                "atomic_uint atomic_long atomic_ulong atomic_float atomic_double atomic_flag __auto_type"},
    {WORD_TAG, "struct union enum"},
    {WORD_TYPEDEF, "typedef"},
    {WORD_STATIC, "static extern"},
    {WORD_KERNEL, "kernel __kernel kernel_exec __kernel_exec"},
    {WORD_QUALIFIER, "volatile __volatile__ restrict __restrict __restrict__ inline __inline __inline__ register "
                     "__generic read_only __read_only write_only __write_only read_write __read_write"},
    {WORD_CONST, "const __const"},
    {WORD_PRIVATE, "private __private"},
    {WORD_GLOBAL, "global __global"},
    {WORD_CONSTANT, "constant __constant"},
    {WORD_LOCAL, "local __local"},
};

/* As a doubt, it ends the walk. */
static const char out_of_memory[] = "the host ran out of memory";

/* Where declarations stand. */
typedef struct {
    declaration_role role; /* of one that is neither a type nor a function */
    uint32_t end;
    bool is_program;
} scope;

static void doubt(outline *program, const char *reason)
{
    if (!program->doubt)
        program->doubt = reason;
}

static word_class class_at(const outline *program, uint32_t at)
{
    return outline_name(program, at)->word;
}

static bool is_name(const outline *program, uint32_t at)
{
    return program->items[at].kind == TOKEN_WORD && class_at(program, at) == WORD_ORDINARY;
}

static uint32_t past_attributes(const outline *program, uint32_t at)
{
    while (class_at(program, at) == WORD_ATTRIBUTE)
        at = outline_after(program, at + 1);
    return at;
}

static uint32_t look_up(const outline *program, uint32_t at)
{
    uint32_t *latest = &outline_name(program, at)->latest;
    while (*latest && program->declarations[*latest].scope_end < at)
        *latest = program->declarations[*latest].hidden;
    return *latest;
}

/* A name that only the compiler knows is a type if a word follows it, or stars and a parenthesis. */
static bool starts_declaration(const outline *program, uint32_t at)
{
    at = past_attributes(program, at);
    if (!is_name(program, at))
        return class_at(program, at) > WORD_ATTRIBUTE && !OUTLINE_IS_ANY(program, at - 1, "asm", "__asm", "__asm__");
    const uint32_t meaning = look_up(program, at);
    if (meaning)
        return program->declarations[meaning].role == DECLARES_TYPE;
    uint32_t next = at + 1;
    while (outline_is(program, next, "*"))
        next++;
    const bool is_ended = next > at + 1 && outline_is(program, next, ")");
    return is_ended || class_at(program, next) > WORD_ATTRIBUTE || is_name(program, at + 1);
}

static size_t risk_of(const outline *program, const declared_type *type)
{
    if (type->pointers == 0)
        return 1 + (size_t)type->dimensions;
    return outline_holds(program, type) == HOLDS_POINTER_TO_CONST ? SIZE_MAX : 0;
}

static uint32_t add_declaration(outline *program, declaration added)
{
    declaration *slot = ARRAY_ADD(program->declarations, program->declaration_count);
    if (!slot) {
        program->doubt = out_of_memory;
        return 0;
    }
    const uint32_t link = (uint32_t)program->declaration_count - 1;
    name_record *name = outline_name(program, added.name);
    if (added.role == DECLARES_MEMBER) {
        const declared_type *riskiest = &program->declarations[name->riskiest_member].type;
        if (!name->riskiest_member || risk_of(program, &added.type) > risk_of(program, riskiest))
            name->riskiest_member = link;
        added.hidden = name->latest_member;
        name->latest_member = link;
    } else if (added.name) {
        added.hidden = look_up(program, added.name);
        name->latest = link;
    }
    if (added.body) {
        name->is_overloaded = name->definition != 0;
        name->definition = link;
    }
    if (added.name)
        program->items[added.name].meaning = link;
    *slot = added;
    return link;
}

static uint32_t read_attribute(const outline *program, uint32_t at, declared_type *type)
{
    const uint32_t end = outline_after(program, at + 1);
    for (; at < end; at++) {
        const bool is_aligned = OUTLINE_IS_ANY(program, at, "aligned", "__aligned__", "_Alignas");
        if (!is_aligned &&
            !OUTLINE_IS_ANY(program, at, "ext_vector_type", "__ext_vector_type__", "vector_size", "__vector_size__"))
            continue;
        const char *digits = outline_spelling(program, at + 2);
        size_t bytes = 0;
        const bool is_plain = is_aligned && program->items[at + 1].partner == at + 3 && *digits != '0' &&
                              text_read_size(&digits, &bytes) && (bytes & (bytes - 1)) == 0;
        type->alignment = larger(type->alignment, is_plain ? bytes : WIDEST_ALIGNMENT);
    }
    return end;
}

static void qualify(qualifiers *qualified, word_class word)
{
    qualified->is_const = qualified->is_const || word == WORD_CONST;
    qualified->space = word >= WORD_PRIVATE ? word : qualified->space;
}

/* Keeps the qualifiers and attributes that came before the type's name. */
static void take_type(declared_type *type, declared_type named)
{
    named.alignment = larger(named.alignment, type->alignment);
    named.own.is_const = named.own.is_const || type->own.is_const;
    qualify(&named.own, type->own.space);
    *type = named;
}

static void walk(outline *program, uint32_t at, uint32_t end, scope inside);

static void walk_brackets(outline *program, uint32_t opening, declaration_role role)
{
    const uint32_t closing = program->items[opening].partner;
    walk(program, opening + 1, closing, (scope){role, closing, false});
}

static uint32_t read_tagged(outline *program, uint32_t at, declared_type *type)
{
    const bool is_union = outline_is(program, at, "union");
    type->alignment = larger(type->alignment, outline_is(program, at, "enum") ? sizeof(int32_t) : 1);
    for (at++; class_at(program, at) == WORD_ATTRIBUTE;)
        at = read_attribute(program, at, type);
    const uint32_t tag = is_name(program, at) ? at++ : 0;
    type->base = tag ? program->items[tag].symbol : NULL;
    type->is_tagged = tag != 0;
    if (!outline_is(program, at, "{")) {
        *type = outline_base(program, type);
        return at;
    }
    size_t member = program->declaration_count;
    walk_brackets(program, at, DECLARES_MEMBER);
    for (; member < program->declaration_count; member++) {
        declaration *inside = &program->declarations[member];
        const size_t of_pointer = inside->type.pointers > 0 ? sizeof(uint64_t) : 0;
        type->alignment = larger(larger(type->alignment, of_pointer), outline_base(program, &inside->type).alignment);
        /* What goes into a union as one type may come out as another. */
        type->holds |= outline_holds(program, &inside->type) | (is_union ? HOLDS_WRITABLE_POINTER : 0);
        inside->is_in_union = inside->is_in_union || is_union;
    }
    type->members_end = program->items[at].partner;
    for (at = outline_after(program, at); class_at(program, at) == WORD_ATTRIBUTE;)
        at = read_attribute(program, at, type);
    if (tag)
        outline_name(program, tag)->tagged = add_declaration(program, (declaration){.type = *type});
    return at;
}

static uint32_t read_typeof(outline *program, uint32_t at, declared_type *type)
{
    const uint32_t end = outline_after(program, at + 1);
    walk(program, at + 1, end, (scope){DECLARES_VARIABLE, end, false});
    const declaration *operand = outline_meaning(program, end == at + 4 && is_name(program, at + 2) ? at + 2 : at + 1);
    const declared_type unknown = {.alignment = WIDEST_ALIGNMENT, .dimensions = UNKNOWN_DIMENSIONS};
    take_type(type, operand->role == DECLARES_NOTHING ? unknown : operand->type);
    return end;
}

/* A built-in function may take a pointer to void as one to any number, so that counts as the widest of them. */
static size_t alignment_of_name(const outline *program, uint32_t at)
{
    const symbol *name = program->items[at].symbol;
    ferry_parameter shape = {0};
    if (class_at(program, at) != WORD_TYPE)
        return WIDEST_ALIGNMENT;
    if (OUTLINE_IS_ANY(program, at, "signed", "unsigned"))
        return OUTLINE_IS_ANY(program, at + 1, "char", "short") ? 1 : sizeof(int32_t);
    const bool follows_long = outline_is(program, at - 1, "long") && !outline_is(program, at, "int");
    return type_read_name(&shape, name->spelling, name->length) && shape.bytes > 0 && !follows_long ? shape.bytes
                                                                                                    : USUAL_ALIGNMENT;
}

/* Returns whether the word at `at` names the type, rather than what is declared. */
static bool read_type_name(outline *program, uint32_t at, declared_type *type)
{
    const symbol *name = program->items[at].symbol;
    const declaration *known = &program->declarations[look_up(program, at)];
    if (known->role == DECLARES_TYPE)
        take_type(type, known->type);
    else if (class_at(program, at) == WORD_TYPE || !OUTLINE_IS_ANY(program, at + 1, "=", ";", ",", "[", "("))
        take_type(type, (declared_type){.base = name, .alignment = alignment_of_name(program, at)});
    else
        return false;
    return true;
}

static uint32_t read_specifiers(outline *program, uint32_t at, declaration *made)
{
    for (bool has_type = false; program->items[at].kind == TOKEN_WORD;) {
        const word_class word = class_at(program, at);
        if (word == WORD_STATEMENT || (word == WORD_ORDINARY && has_type))
            break;
        if ((word == WORD_ORDINARY || word == WORD_TYPE) && !read_type_name(program, at, &made->type))
            break;
        has_type = has_type || word == WORD_ORDINARY || (word >= WORD_TYPEOF && word <= WORD_TAG);
        qualify(&made->type.own, word);
        made->role = word == WORD_TYPEDEF ? DECLARES_TYPE : made->role;
        made->is_kernel = made->is_kernel || word == WORD_KERNEL;
        made->outlives_launch = made->outlives_launch || word == WORD_STATIC;
        if (word == WORD_ATTRIBUTE || (word == WORD_KERNEL && outline_is(program, at + 1, "(")))
            at = read_attribute(program, at, &made->type);
        else if (word == WORD_TYPEOF)
            at = read_typeof(program, at, &made->type);
        else
            at = word == WORD_TAG ? read_tagged(program, at, &made->type) : at + 1;
    }
    return at;
}

static void add_pointer(declared_type *type)
{
    if (type->pointers++ == 0)
        type->target = type->own;
    else
        type->alignment = larger(type->alignment, sizeof(uint64_t));
    type->own = (qualifiers){0};
}

/* A parameter's length may follow qualifiers, as in `float x[restrict static 4]`. */
static void walk_length(outline *program, uint32_t opening)
{
    const uint32_t closing = program->items[opening].partner;
    uint32_t at = opening + 1;
    while (class_at(program, at) >= WORD_STATIC)
        at++;
    walk(program, at, closing, (scope){DECLARES_VARIABLE, closing, false});
}

static uint32_t read_declarator(outline *program, uint32_t at, declaration *made)
{
    for (unsigned open = 0;;) {
        const word_class word = class_at(program, at);
        const bool is_name_ahead = !made->name && !made->list;
        if (word == WORD_ATTRIBUTE) {
            at = read_attribute(program, at, &made->type);
            continue;
        }
        if (is_name_ahead && word >= WORD_QUALIFIER) {
            qualify(&made->type.own, word);
        } else if (is_name_ahead && outline_is(program, at, "*")) {
            add_pointer(&made->type);
        } else if (is_name_ahead && is_name(program, at)) {
            made->name = at;
        } else if (outline_is(program, at, "(") && is_name_ahead) {
            open++;
        } else if (outline_is(program, at, ")") && open > 0) {
            open--;
        } else if (outline_is(program, at, "(")) {
            made->list = at;
            at = program->items[at].partner;
        } else if (outline_is(program, at, "[")) {
            made->type.dimensions++;
            walk_length(program, at);
            at = program->items[at].partner;
        } else {
            return at;
        }
        at++;
    }
}

static void read_parameters(outline *program, uint32_t function)
{
    const declaration head = program->declarations[function];
    const uint32_t closing = program->items[head.list].partner;
    const bool has_none = closing == head.list + 2 && outline_is(program, head.list + 1, "void");
    for (uint32_t at = head.list + 1, last = function; at < closing && !has_none && last; at++) {
        declaration made = {.role = DECLARES_PARAMETER,
                            .scope_end = head.body ? program->items[head.body].partner : closing};
        at = read_declarator(program, read_specifiers(program, at, &made), &made);
        if (made.type.pointers == 0 && made.type.dimensions > 0) {
            made.type.dimensions--;
            add_pointer(&made.type);
        }
        const uint32_t added = add_declaration(program, made);
        last = program->declarations[last].next_parameter = added;
        at += outline_is(program, at, "...");
        if (at != closing && !outline_is(program, at, ",")) {
            doubt(program, "it has a parameter that Ferry cannot read");
            return;
        }
    }
}

/* Returns the place after the last declarator and its initialiser or body. */
static uint32_t read_declaration(outline *program, uint32_t start, uint32_t end, scope inside)
{
    declaration common = {.role = inside.role, .scope_end = inside.end, .outlives_launch = inside.is_program};
    for (uint32_t at = read_specifiers(program, start, &common);; at++) {
        declaration made = common;
        at = read_declarator(program, at, &made);
        if (!made.name && program->items[at].partner == start - 1 && outline_is(program, at, ")")) {
            made.role = DECLARES_CAST;
            program->items[start - 1].meaning = add_declaration(program, made);
            return at;
        }
        made.role = made.list ? DECLARES_FUNCTION : made.role;
        made.body = made.list && outline_is(program, at, "{") ? at : 0;
        const uint32_t link = add_declaration(program, made);
        if (made.list && link)
            read_parameters(program, link);
        if (made.body) {
            walk_brackets(program, at, DECLARES_VARIABLE);
            return outline_after(program, at);
        }
        if (!OUTLINE_IS_ANY(program, at, "=", ":", ",", ";", ")"))
            doubt(program, "it has a declaration that Ferry cannot read");
        if (!made.name && inside.role != DECLARES_MEMBER) {
            program->items[start].meaning = link; /* as in __builtin_astype(p, global float8 *) */
            return at;
        }
        const uint32_t value = at;
        while (at < end && !OUTLINE_IS_ANY(program, at, ",", ";"))
            at = outline_after(program, at);
        walk(program, value, at, (scope){DECLARES_VARIABLE, inside.end, false});
        if (at >= end || !outline_is(program, at, ","))
            return at;
    }
}

/* The place after the statement. */
static uint32_t end_of_statement(const outline *program, uint32_t at)
{
    for (size_t open_ifs = 0, open_loops = 0;; at++) {
        while (at < program->end && !OUTLINE_IS_ANY(program, at, ";", "}")) {
            const bool is_block = outline_is(program, at, "{") && !outline_is(program, at - 1, "=") &&
                                  !program->items[program->items[at - 1].partner].meaning;
            open_ifs += outline_is(program, at, "if");
            open_loops += outline_is(program, at, "do");
            at = is_block ? program->items[at].partner : outline_after(program, at);
        }
        if (open_ifs > 0 && outline_is(program, at + 1, "else"))
            open_ifs--;
        else if (open_loops > 0 && outline_is(program, at + 1, "while"))
            open_loops--;
        else
            return at + 1;
    }
}

/* What gives its base type to the operand that ends at `at`, in the forms that are plain to see. */
static const declaration *operand_ending_at(const outline *program, uint32_t at)
{
    for (;;) {
        const uint32_t opening = program->items[at].partner;
        uint32_t first = opening + 1;
        while (opening && OUTLINE_IS_ANY(program, first, "*", "&"))
            first++;
        if (!opening)
            return outline_meaning(program, program->items[at].is_assumed ? 0 : at);
        if (outline_is(program, at, "]") || (outline_is(program, at, ")") && is_name(program, opening - 1)))
            at = opening - 1;
        else if (outline_meaning(program, first)->role == DECLARES_CAST)
            return outline_meaning(program, first);
        else
            at = first > opening + 1 ? at - 1 : 0;
    }
}

static void find_member(outline *program, uint32_t at, uint32_t brace)
{
    uint32_t owner = at - 2;
    /* A designator belongs to the variable or the cast before its list. */
    if (brace && OUTLINE_IS_ANY(program, owner, "{", ","))
        owner = outline_is(program, brace - 1, "=") ? brace - 2 : program->items[brace - 1].partner;
    const declaration *holder = owner == at - 2 ? operand_ending_at(program, owner) : outline_meaning(program, owner);
    const uint32_t members_end = outline_base(program, &holder->type).members_end;
    uint32_t link = members_end ? outline_name(program, at)->latest_member : 0;
    while (link && program->declarations[link].scope_end != members_end)
        link = program->declarations[link].hidden;
    program->items[at].is_assumed = !link;
    program->items[at].meaning = link ? link : outline_name(program, at)->riskiest_member;
}

static void walk(outline *program, uint32_t at, uint32_t end, scope inside)
{
    while (at < end && !program->doubt) {
        outline_item *item = &program->items[at];
        const bool is_member = item->kind == TOKEN_WORD && OUTLINE_IS_ANY(program, at - 1, ".", "->");
        if (item->kind == TOKEN_WORD && !is_member && starts_declaration(program, at)) {
            at = (uint32_t)larger(at + 1, read_declaration(program, at, end, inside));
            continue;
        }
        if (item->partner > at && outline_is(program, at - 1, "for"))
            walk(program, at + 1, item->partner,
                 (scope){DECLARES_VARIABLE, end_of_statement(program, item->partner + 1) - 1, false});
        else if (item->partner > at)
            walk_brackets(program, at, DECLARES_VARIABLE);
        else if (is_member)
            find_member(program, at, program->items[end].partner);
        else if (item->kind == TOKEN_WORD)
            item->meaning = look_up(program, at);
        at = class_at(program, at) == WORD_ATTRIBUTE ? outline_after(program, at + 1) : outline_after(program, at);
    }
}

static void classify_names(const outline *program)
{
    for (size_t i = 0; i < program->expanded.symbols.count; i++) {
        const symbol *name = program->expanded.symbols.symbols[i];
        if (*name->spelling != '_' && (*name->spelling < 'a' || *name->spelling > 'z'))
            continue;
        if (type_read_name(&(ferry_parameter){0}, name->spelling, name->length))
            program->names[i].word = WORD_TYPE;
        for (size_t k = 0; k < COUNT_OF(keywords); k++) {
            if (text_has_word(keywords[k].spellings, name->spelling))
                program->names[i].word = keywords[k].word;
        }
    }
}

/* Returns whether the brackets match. */
static bool list_items(outline *program)
{
    static const char openings[] = "([{";
    static const char closings[] = ")]}";
    uint32_t open[MAX_NESTING];
    size_t depth = 0;
    for (uint32_t i = 0; i < program->expanded.tokens.count; i++) {
        const pp_token next = program->expanded.tokens.tokens[i];
        if (next.kind == TOKEN_DIRECTIVE)
            continue;
        const uint32_t at = program->end++;
        program->items[at] = (outline_item){.symbol = next.symbol, .kind = next.kind, .token = i};
        if (next.kind != TOKEN_MARK)
            continue;
        const char *closing = strchr(closings, *next.symbol->spelling);
        if (OUTLINE_IS_ANY(program, at, "<:", ":>", "<%", "%>"))
            return false;
        if (strchr(openings, *next.symbol->spelling)) {
            if (depth == MAX_NESTING)
                return false;
            open[depth++] = at;
        } else if (closing) {
            if (depth == 0 || *outline_spelling(program, open[--depth]) != openings[closing - closings])
                return false;
            program->items[at].partner = open[depth];
            program->items[open[depth]].partner = at;
        }
    }
    return depth == 0;
}

ferry_status outline_read(outline *program)
{
    const size_t room = program->expanded.tokens.count + 2 * (size_t)MARGIN;
    program->items = calloc(room, sizeof *program->items);
    program->names = calloc(program->expanded.symbols.count, sizeof *program->names);
    if (!program->items || !program->names || !ARRAY_ADD(program->declarations, program->declaration_count))
        return error_out_of_host_memory();
    const symbol *nothing = symbols_find(&program->expanded.symbols, "");
    for (size_t i = 0; i < room; i++)
        program->items[i].symbol = nothing;
    program->first = program->end = MARGIN;
    classify_names(program);
    if (list_items(program))
        walk(program, program->first, program->end, (scope){DECLARES_VARIABLE, program->end, true});
    else
        program->doubt = "its brackets do not match, are digraphs, or are nested too deeply";
    if (program->doubt == out_of_memory)
        return error_out_of_host_memory();
    program->doubt = program->expanded.doubt ? program->expanded.doubt : program->doubt;
    return FERRY_OK;
}

void outline_free(outline *program)
{
    expansion_free(&program->expanded);
    free(program->items);
    free(program->declarations);
    free(program->names);
    *program = (outline){0};
}

const declaration *outline_find_kernel(const outline *program, const char *name)
{
    const symbol *found = program->names ? symbols_find(&program->expanded.symbols, name) : NULL;
    const name_record *record = found ? &program->names[found->number] : NULL;
    return record && record->definition && !record->is_overloaded ? &program->declarations[record->definition] : NULL;
}

const declaration *outline_parameter(const outline *program, const declaration *function, size_t index)
{
    uint32_t link = function ? function->next_parameter : 0;
    for (; link && index > 0; index--)
        link = program->declarations[link].next_parameter;
    return link ? &program->declarations[link] : NULL;
}

declared_type outline_base(const outline *program, const declared_type *type)
{
    declared_type whole = *type;
    if (type->is_tagged && !type->members_end) {
        const declared_type *defined = &program->declarations[program->names[type->base->number].tagged].type;
        whole.members_end = defined->members_end;
        whole.holds = defined->holds;
        whole.alignment = larger(type->alignment, defined->alignment);
    }
    return whole;
}

unsigned outline_holds(const outline *program, const declared_type *type)
{
    if (type->pointers == 0)
        return outline_base(program, type).holds;
    if (type->target.space == WORD_LOCAL || type->target.space == WORD_PRIVATE)
        return 0;
    return type->target.is_const || type->target.space == WORD_CONSTANT ? HOLDS_POINTER_TO_CONST
                                                                        : HOLDS_WRITABLE_POINTER;
}

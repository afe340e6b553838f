/* A light parse of a preprocessed program: its declarations, and which of them each name refers to.
 *
 * The tokens become an array of items, with matching brackets linked. Expressions are not parsed: the analyses in
 * this folder look at the items round a name. Source that the parser cannot follow sets `doubt`, and each analysis
 * then gives the answer that is always safe. */
#ifndef FERRY_SIGNATURE_OUTLINE_H
#define FERRY_SIGNATURE_OUTLINE_H

#include "base/numbers.h"
#include "preprocessor/preprocessor.h"

enum {
    /* Of the type of an expression: so many that no subscript is taken to give a plain value. */
    UNKNOWN_DIMENSIONS = 16
};

typedef enum {
    WORD_ORDINARY,
    WORD_STATEMENT, /* such as `return` and `sizeof` */
    WORD_ATTRIBUTE, /* takes parentheses, as does the next */
    WORD_TYPEOF,
    WORD_TYPE,
    WORD_TAG,
    WORD_TYPEDEF,
    WORD_STATIC,
    WORD_KERNEL,
    WORD_QUALIFIER, /* one that tells nothing here */
    WORD_CONST,
    WORD_PRIVATE,
    WORD_GLOBAL,
    WORD_CONSTANT,
    WORD_LOCAL
} word_class;

typedef struct {
    bool is_const;
    word_class space; /* WORD_ORDINARY if none is given */
} qualifiers;

/* What something is or has among its members. These combine with |. */
enum {
    HOLDS_POINTER_TO_CONST = 1, /* into a buffer, as far as its type tells */
    HOLDS_WRITABLE_POINTER = 2
};

typedef struct {
    const symbol *base; /* the built-in type, or the tag, that its typedefs lead to; NULL if it has no name */
    bool is_tagged;
    uint32_t members_end; /* the closing brace of a struct. For a tag, these three are read through outline_base. */
    unsigned holds;
    size_t alignment; /* of the base, or more */
    unsigned pointers;
    unsigned dimensions; /* without the first of a parameter, which is a pointer */
    qualifiers own;
    qualifiers target; /* of the base, if it is behind a pointer */
} declared_type;

typedef enum {
    DECLARES_NOTHING,
    DECLARES_TYPE,
    DECLARES_MEMBER,
    DECLARES_VARIABLE,
    DECLARES_PARAMETER,
    DECLARES_FUNCTION,
    DECLARES_CAST /* or any other type in parentheses */
} declaration_role;

/* Places count items, and links count declarations. For both, 0 is none. */
typedef struct {
    declaration_role role;
    declared_type type; /* of a function, what it returns */
    bool is_kernel;
    bool is_in_union;
    bool outlives_launch; /* it is static, or at program scope */
    uint32_t name;
    uint32_t list; /* a function's opening parenthesis */
    uint32_t body; /* and its opening brace */
    uint32_t scope_end;
    uint32_t hidden;         /* the link to what the name meant before */
    uint32_t next_parameter; /* of a function, its first */
} declaration;

/* A token that is not a directive. */
typedef struct {
    const symbol *symbol;
    token_kind kind;
    uint32_t token;   /* its place in the expansion */
    uint32_t partner; /* of a bracket */
    uint32_t meaning; /* the link to a name's declaration, or to the cast that a parenthesis opens */
    bool is_assumed;  /* it is a member of a struct that is not known, so it stands for the riskiest */
} outline_item;

typedef struct {
    word_class word;
    uint32_t latest;     /* its declaration as an ordinary name */
    uint32_t definition; /* the function of this name that has a body */
    bool is_overloaded;
    uint32_t latest_member;
    uint32_t riskiest_member; /* of this name: a pointer to const, or else the one with most dimensions */
    uint32_t tagged;          /* the link to the struct or union that has this tag and members */
} name_record;

/* Two items that spell nothing stand before the first and after the last, so that a reader may look round. */
typedef struct {
    expansion expanded;
    outline_item *items;
    uint32_t first;
    uint32_t end;
    declaration *declarations;
    size_t declaration_count;
    name_record *names; /* by the symbols' numbers */
    const char *doubt;  /* why nothing is established by it, or NULL */
} outline;

/* Reads `program->expanded`. Fails only without memory. Call outline_free, which frees that too. */
ferry_status outline_read(outline *program);
void outline_free(outline *program);

/* The kernel's definition, or NULL if it is not certain which that is. */
const declaration *outline_find_kernel(const outline *program, const char *name);
/* NULL if there is none. */
const declaration *outline_parameter(const outline *program, const declaration *function, size_t index);
/* With what is known of its tag by now. */
declared_type outline_base(const outline *program, const declared_type *type);
unsigned outline_holds(const outline *program, const declared_type *type);

static inline const char *outline_spelling(const outline *program, uint32_t place)
{
    return program->items[place].symbol->spelling;
}

static inline bool outline_is(const outline *program, uint32_t place, const char *spelling)
{
    const char *actual = outline_spelling(program, place);
    return *actual == *spelling && strcmp(actual, spelling) == 0;
}

#define OUTLINE_IS_ANY(program, place, ...) SPELLING_IS_ANY(outline_spelling(program, place), __VA_ARGS__)

static inline const declaration *outline_meaning(const outline *program, uint32_t place)
{
    return &program->declarations[program->items[place].meaning];
}

static inline name_record *outline_name(const outline *program, uint32_t place)
{
    return &program->names[program->items[place].symbol->number];
}

/* The place after an item, or after the brackets that it opens. */
static inline uint32_t outline_after(const outline *program, uint32_t at)
{
    return (uint32_t)smaller(larger(at, program->items[at].partner) + 1, program->end);
}

/* The first place with this spelling that is in no further brackets, or `end`. */
static inline uint32_t outline_seek(const outline *program, uint32_t place, uint32_t end, const char *spelling)
{
    while (place < end && !outline_is(program, place, spelling))
        place = outline_after(program, place);
    return place < end ? place : end;
}

/* The place of the first of the words and attributes before a function's name. */
static inline uint32_t outline_start_of(const outline *program, const declaration *function)
{
    uint32_t at = function->name;
    while (at > program->first && !OUTLINE_IS_ANY(program, at - 1, ";", "}"))
        at--;
    return at;
}

static inline bool outline_assigns(const outline *program, uint32_t place)
{
    return OUTLINE_IS_ANY(program, place, "=", "+=", "-=", "*=", "/=", "%=", "&=", "|=", "^=", "<<=", ">>=");
}

#endif

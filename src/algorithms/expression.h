/* The caller's expressions, as functions in a generated header. Their text is checked first, so that whatever it holds,
 * it is one expression or it is refused.
 *
 * An expression sees its parameters and OpenCL C, and nothing else. The header comes before every definition of the
 * library's, its own names start with `ferry_`, which an expression may not use, and parameters are renamed so that no
 * keyword or macro can clash with them. */
#ifndef FERRY_ALGORITHMS_EXPRESSION_H
#define FERRY_ALGORITHMS_EXPRESSION_H

#include "algorithms/variant.h"
#include "base/text.h"

enum {
    EXPRESSION_MAX_FUNCTIONS = 3
};

/* The result of a predicate, in place of a type. */
#define EXPRESSION_TRUTH FERRY_UNTYPED

/* Stands in the source of each expression that has a table. */
#define EXPRESSION_INCLUDE_TABLES "#include <ferry/kernels/tables.h>\n"

/* One parameter of such a function. A table is two: its pointer and its length. If there is a FERRY_INPUT_TABLE, the
 * function ends with two more, which cl/kernels/tables.h describes: `ulong position, ulong *missed`. */
typedef struct {
    const char *name;
    ferry_type type;
    ferry_input_kind kind; /* matters only for tables */
} expression_parameter;

/* Zero is empty. */
typedef struct {
    const char *cached_source; /* from the cache, in place of both texts, for as long as there is one function */
    const char *cached_macros;
    bool wants_shifts; /* set by a caller whose kernel can use expression_write_shifted */
    text source;
    text macros; /* #define lines, which go after every function */
    struct {
        const char *option; /* such as "predicate" */
        const char *words;
        const expression_parameter *parameters; /* they outlast the header */
        size_t parameter_count;
    } functions[EXPRESSION_MAX_FUNCTIONS];
    size_t function_count;
} expression_header;

static inline bool input_is_table(ferry_input_kind kind)
{
    return kind == FERRY_INPUT_TABLE || kind == FERRY_INPUT_PADDED;
}

bool expression_is_name(const char *name);
bool expression_mentions(const char *words, const char *name);
bool expression_calls_a_function(const char *words);
bool expression_has_pointer_cast(const char *words);

/* Refuses all but one expression. `option` is what the caller knows the text as. */
bool expression_check(job *work, const char *option, const char *words, const expression_parameter *parameters,
                      size_t parameter_count);
/* For words that have passed: writes `RESULT FUNCTION(PARAMETERS) { return WORDS; }`. Of two parameters with one name,
 * it sees the first. Its parameters and its result are as they are stored, and the words see them converted. */
void expression_write(text *source, const ferry_device_info *info, const char *words, ferry_type result,
                      const char *function, const expression_parameter *parameters, size_t parameter_count);
/* After that, for a CPU, with `i` as the last parameter. Returns how many indices into tables are `i` plus a constant.
 * If there are any, it writes two more functions, which cl/kernels/shifts.h explains:
 *     bool FUNCTION_find_shifts(PARAMETERS, ulong count, ulong *shifts)   reads only the scalars, the lengths and `i`
 *     RESULT FUNCTION_shifted(PARAMETERS, const ulong *shifts) */
size_t expression_write_shifted(text *source, const ferry_device_info *info, const char *words, ferry_type result,
                                const char *function, const expression_parameter *parameters, size_t parameter_count);
/* expression_check and expression_write, for a header. */
void expression_add(job *work, expression_header *header, const char *option, const char *words, ferry_type result,
                    const char *function, const expression_parameter *parameters, size_t parameter_count);

/* Notes a function whose text is in the header already. */
void expression_note(expression_header *header, const char *option, const char *words,
                     const expression_parameter *parameters, size_t parameter_count);

/* After a failed variant_try_build: the first adds to a list of the expressions, and the second fails the job, with
 * that list if they may be at fault, and frees it. */
void expression_quote(text *quoted, const char *option, const char *words, const expression_parameter *parameters,
                      size_t parameter_count);
void expression_blame(job *work, text *quoted);

/* variant_build with this header. If that does not compile, the error quotes the expressions and the names they have.
 */
ferry_program *expression_build(job *work, variant *source, const expression_header *header);
void expression_free(expression_header *header);

#endif

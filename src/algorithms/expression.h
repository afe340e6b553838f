/* The caller's expressions, as functions in a generated header. Their text is checked first, so that whatever it holds,
 * it is one expression or it is refused.
 *
 * An expression sees its parameters and OpenCL C, and nothing else. The header comes before every definition of the
 * library's, its own names start with `ferry_`, which an expression may not use, and parameters are renamed so that no
 * keyword or macro can meet them. */
#ifndef FERRY_ALGORITHMS_EXPRESSION_H
#define FERRY_ALGORITHMS_EXPRESSION_H

#include "algorithms/variant.h"
#include "base/text.h"

enum {
    EXPRESSION_MAX_FUNCTIONS = 3
};

/* Zero is empty. */
typedef struct {
    text source;
    text macros; /* #define lines, which go after every function */
    struct {
        const char *option; /* such as "predicate" */
        const char *words;
        size_t parameters_start, parameters_length; /* in `source` */
    } functions[EXPRESSION_MAX_FUNCTIONS];
    size_t function_count;
} expression_header;

/* One parameter of such a function. */
typedef struct {
    const char *name;
    ferry_type type;
} expression_parameter;

bool expression_is_name(const char *name);
bool expression_mentions(const char *words, const char *name);
bool expression_has_pointer_cast(const char *words);

/* Adds `RESULT FUNCTION(PARAMETERS) { return WORDS; }`. `option` is what the caller knows the text as. Of two
 * parameters with one name, it sees the first. */
void expression_add(job *work, expression_header *header, const char *option, const char *words, const char *result,
                    const char *function, const expression_parameter *parameters, size_t parameter_count);

/* variant_build with this header. If that does not compile, the error quotes the expressions and the names they have.
 */
ferry_program *expression_build(job *work, variant *source, const expression_header *header);
void expression_free(expression_header *header);

#endif

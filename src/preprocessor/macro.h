/* Parses a #define into its parameters and replacement list. */
#ifndef FERRY_PREPROCESSOR_MACRO_H
#define FERRY_PREPROCESSOR_MACRO_H

#include "preprocessor/token_list.h"

/* One operand of a replacement list. */
typedef struct {
    pp_token token;
    uint32_t parameter; /* counted from 1, or 0 for a token that stands for itself */
    bool is_stringized; /* # comes before it */
    bool is_pasted;     /* ## comes before it */
} macro_part;

typedef enum {
    MACRO_OBJECT,
    MACRO_FUNCTION,
    MACRO_LINE,
    MACRO_FILE,
    MACRO_COUNTER
} macro_kind;

typedef struct macro {
    macro_kind kind;
    bool is_variadic;
    bool is_understood; /* false if it is malformed, or uses __VA_OPT__, which only some compilers have */
    size_t parameter_count;
    size_t part_count;
    macro_part parts[];
} macro;

/* Reads what follows the macro's name. For free(); NULL if memory runs out. Uses the symbols' notes, and clears them.
 */
macro *macro_read(const pp_token *tokens, size_t count, symbol *variable_arguments);

#endif

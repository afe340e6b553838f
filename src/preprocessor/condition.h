/* The condition of an #if. */
#ifndef FERRY_PREPROCESSOR_CONDITION_H
#define FERRY_PREPROCESSOR_CONDITION_H

#include "preprocessor/predefined.h"
#include "preprocessor/token_list.h"

typedef enum {
    CONDITION_FALSE,
    CONDITION_TRUE,
    CONDITION_MALFORMED
} condition_result;

/* `tokens` have had the source's macros expanded. What only the compiler can tell and `known` does not hold is noted
 * there with this urgency, and guessed as if the compiler had no macros. */
condition_result condition_evaluate(const token_list *tokens, predefined *known, answer urgency);

#endif

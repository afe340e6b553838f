/* Evaluates the condition of an #if. */
#ifndef FERRY_PREPROCESSOR_CONDITION_H
#define FERRY_PREPROCESSOR_CONDITION_H

#include "preprocessor/predefined.h"
#include "preprocessor/token_list.h"

typedef enum {
    CONDITION_FALSE,
    CONDITION_TRUE,
    CONDITION_MALFORMED
} condition_result;

/* The source's own macros in `tokens` have been expanded. If the result depends on a predefined macro that `known` has
 * no answer for, the question is added there with this urgency, and the result is a guess that the macro is
 * undefined. */
condition_result condition_evaluate(const token_list *tokens, predefined *known, answer urgency);

#endif

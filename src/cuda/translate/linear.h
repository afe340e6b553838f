/* An address as a constant plus a sum of multiples of values, so that lockstep.c can subtract two addresses. */
#ifndef FERRY_CUDA_TRANSLATE_LINEAR_H
#define FERRY_CUDA_TRANSLATE_LINEAR_H

#include "cuda/translate/translator.h"

enum {
    MAX_TERMS = 12
};

typedef struct {
    LLVMValueRef value;
    int64_t factor; /* never 0 */
} term;

typedef struct {
    term terms[MAX_TERMS];
    unsigned count;
    int64_t constant;
    bool is_too_long; /* some terms are missing */
} linear_form;

/* It ignores overflow, so it is good only for heuristics. */
linear_form linear_form_of(const translator *state, LLVMValueRef address);
linear_form subtract_forms(linear_form left, const linear_form *right);

#endif

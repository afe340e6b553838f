/* An address as a constant and a sum of multiples of values, so that two can be subtracted. */
#ifndef FERRY_CUDA_TRANSLATE_LINEAR_H
#define FERRY_CUDA_TRANSLATE_LINEAR_H

#include "cuda/translate/translator.h"

enum {
    MOST_TERMS = 12
};

typedef struct {
    LLVMValueRef value;
    int64_t factor; /* never 0 */
} term;

typedef struct {
    term terms[MOST_TERMS];
    unsigned count;
    int64_t constant;
    bool is_too_long; /* some terms are missing */
} linear_form;

/* It takes no account of wrapping, so it serves for guesses only. */
linear_form linear_form_of(const translator *state, LLVMValueRef address);
linear_form subtract_forms(linear_form left, const linear_form *right);

#endif

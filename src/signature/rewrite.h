/* Changes to kernels' parameter lists. They are made in preprocessed source, where each declaration and call of a
 * kernel is in plain sight. Every line keeps its number. */
#ifndef FERRY_SIGNATURE_REWRITE_H
#define FERRY_SIGNATURE_REWRITE_H

#include "signature/outline.h"
#include "signature/signature.h"

typedef struct {
    /* Gives DUMMY_PARAMETER to each kernel that has no parameters. */
    bool adds_dummies;
    /* If not NULL, each buffer parameter of these kernels is renamed, gains a byte offset at the end of the list, and
     * is declared again at the start of the body. Calls pass offsets of zero. */
    const signature_list *with_offsets;
} rewriting;

bool rewrite_would_add_dummies(const outline *program);

/* For an outline without doubt. Running out of memory shows in `rewritten->failed`. */
void rewrite_kernels(const outline *program, rewriting wanted, text *rewritten);

/* Whether `variant`, as the compiler describes it, has the offsets for `plain`. */
bool rewrite_gave_offsets(const kernel_signature *plain, const kernel_signature *variant);

#endif

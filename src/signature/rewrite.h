/* Changes to kernels' parameter lists, made in the source. Every line keeps its number.
 *
 * No #if is evaluated and no macro expanded: each branch is rewritten, and the caller checks what the compiler made
 * of it. Running out of memory shows in `rewritten->failed`. */
#ifndef FERRY_SIGNATURE_REWRITE_H
#define FERRY_SIGNATURE_REWRITE_H

#include "base/text.h"
#include "signature/signature.h"

/* Each buffer parameter of the chosen kernels is renamed, gains a byte offset at the end of the list, and is declared
 * again after the opening brace. Calls pass offsets of zero. `chosen` has a flag for each kernel: that of a kernel
 * without buffers, or whose definition is not written out, is cleared. */
void rewrite_with_offsets(const char *code, const signature_list *signatures, bool *chosen, text *rewritten);

/* Whether `variant` has the parameters that rewrite_with_offsets gives to `plain`. */
bool rewrite_gave_offsets(const kernel_signature *plain, const kernel_signature *variant);

typedef enum {
    FILL_WRITTEN_OUT,
    FILL_ALL /* those that macros make too, by a #define each: these lines, in front, do move the others */
} filler_reach;

/* Gives FILLER_PARAMETER to the kernels that have `has_filler`. */
void rewrite_with_fillers(const char *code, const signature_list *signatures, filler_reach reach, text *rewritten);

/* Lists the kernels that are written out without parameters, with `has_filler` set. Call signatures_free. */
ferry_status rewrite_find_bare_kernels(const char *code, signature_list *found);

#endif

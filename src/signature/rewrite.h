/* Changes to kernels. They are made in preprocessed source, where each declaration and call of a
 * kernel is in plain sight. Every line keeps its number. Added names start with two underscores, which C
 * reserves, so that they hide none of the user's. */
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

/* The parameters that condition_add gives a kernel. */
enum {
    CONDITION_WORD,    /* a pointer to the word, which the kernel itself must not write */
    CONDITION_LATCH,   /* a pointer to another */
    CONDITION_LATCHES, /* a uint: if it is not 0, the launch copies the first to the second */
    CONDITION_PARAMETERS
};

/* For an outline without doubt. It changes each kernel that has parameters, and that no other calls. */
void condition_add(const outline *program, const signature_list *signatures, text *rewritten);

/* For an outline without doubt. The program does the same, but each branch and loop with a barrier is left by one edge,
 * and pocl finds little in it uniform. `rewritten` stays empty if that takes no change. */
ferry_status single_exits_add(const outline *program, text *rewritten);

/* Likewise, but each function that may be passed a kernel's local array keeps that parameter. */
ferry_status local_helpers_keep(const outline *program, text *rewritten);

enum {
    LOCAL_GUARD_BYTES = 256
};

/* For an outline without doubt. A kernel that has `local` parameters, and that no other calls, gains a uint for each:
 * its size, beyond which the launch gives it LOCAL_GUARD_BYTES more. Last comes a pointer to a uint for each of the old
 * parameters, which the kernel lowers to the first byte of that guard that it finds written. */
void local_guards_add(const outline *program, const signature_list *signatures, text *rewritten);

/* Whether it has the last of those parameters. */
bool local_guards_are_in(const kernel_signature *kernel);

#endif

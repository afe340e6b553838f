/* For ferry_replay_while: kernels that do nothing unless a word in device memory is set, so that the host can queue
 * passes before it knows whether they are to run. */
#ifndef FERRY_SIGNATURE_CONDITION_H
#define FERRY_SIGNATURE_CONDITION_H

#include "signature/outline.h"
#include "signature/signature.h"

/* The parameters that such a kernel gains. */
enum {
    CONDITION_WORD,    /* a pointer to the word, which the kernel itself must not write */
    CONDITION_LATCH,   /* a pointer to another */
    CONDITION_LATCHES, /* a uint: if it is not 0, the launch copies the first to the second */
    CONDITION_PARAMETERS
};

/* For an outline without doubt. It changes each kernel that has parameters, and that no other calls. */
void condition_add(const outline *program, const signature_list *signatures, text *rewritten);

#endif

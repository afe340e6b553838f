/* For check mode: kernels that watch the end of their `local` parameters themselves, since no host can see there. */
#ifndef FERRY_SIGNATURE_LOCAL_GUARDS_H
#define FERRY_SIGNATURE_LOCAL_GUARDS_H

#include "signature/outline.h"
#include "signature/signature.h"

enum {
    LOCAL_GUARD_BYTES = 256
};

/* The last parameter of a guarded kernel. */
#define LOCAL_OVERRUNS_PARAMETER "ferry_overruns"

/* For an outline without doubt. A kernel that has `local` parameters, and that no other calls, gains a uint for each:
 * its size, beyond which the launch gives it LOCAL_GUARD_BYTES more. Last comes a pointer to a uint for each of the old
 * parameters, which the kernel lowers to the first byte of that guard that it finds written. */
void local_guards_add(const outline *program, const signature_list *signatures, text *rewritten);

/* Whether it has the last of those parameters. */
bool local_guards_are_in(const kernel_signature *kernel);

#endif

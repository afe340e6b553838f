/* Finds the warp and block operations that some threads of a block would reach without the others.
 *
 * A running kernel cannot see that: pocl takes every thread down the first one's branch. So this follows what is
 * computed from a thread's index through the source. It follows no struct member, array element or goto, and so errs
 * on the side of silence. */
#ifndef FERRY_SIGNATURE_DIVERGENCE_H
#define FERRY_SIGNATURE_DIVERGENCE_H

#include "signature/outline.h"
#include "signature/signature.h"

/* Sets each kernel's `collectives`. Fails only without memory. */
ferry_status divergence_read(const outline *program, signature_list *signatures);

#endif

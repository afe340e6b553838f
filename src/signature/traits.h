/* Finds in a program's outline what each kernel may do: the alignment that it assumes, whether it may write through
 * a pointer to const, and whether it has local variables, barriers or program-scope state. Each function is read
 * once, and its traits pass up the call graph. */
#ifndef FERRY_SIGNATURE_TRAITS_H
#define FERRY_SIGNATURE_TRAITS_H

#include "signature/outline.h"
#include "signature/signature.h"

/* Sets each kernel's `traits`. What the outline does not establish gets the answer that is always safe. */
ferry_status traits_read(const outline *program, signature_list *signatures);

#endif

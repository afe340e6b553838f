/* Finds in a program's outline what each kernel may do with memory. */
#ifndef FERRY_SIGNATURE_TRAITS_H
#define FERRY_SIGNATURE_TRAITS_H

#include "signature/outline.h"
#include "signature/signature.h"

/* Sets each kernel's `traits`. What the outline does not establish gets the answer that is always safe. */
ferry_status traits_read(const outline *program, signature_list *signatures);

#endif

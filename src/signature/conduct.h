/* Finds in a program's outline what each kernel may do with memory. */
#ifndef FERRY_SIGNATURE_CONDUCT_H
#define FERRY_SIGNATURE_CONDUCT_H

#include "signature/outline.h"
#include "signature/signature.h"

/* Sets each kernel's `conduct`. What the outline does not establish gets the answer that is always safe. */
ferry_status conduct_read(const outline *program, signature_list *signatures);

#endif

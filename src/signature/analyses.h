/* What is found out about kernels from their program's outline. Each fails only without memory. */
#ifndef FERRY_SIGNATURE_ANALYSES_H
#define FERRY_SIGNATURE_ANALYSES_H

#include "signature/outline.h"
#include "signature/signature.h"

/* Sets each kernel's `traits`. What the outline does not establish gets the answer that is always safe. */
ferry_status traits_read(const outline *program, signature_list *signatures);
/* For each place up to the program's end, how many calls before it may wait at a barrier. For free(), or NULL. */
uint32_t *traits_count_barriers(const outline *program);
/* Sets each kernel's `collectives`. */
ferry_status divergence_read(const outline *program, signature_list *signatures);
/* Sets `pixel_functions` of the image parameters whose every use is in sight. */
ferry_status pixels_read(const outline *program, signature_list *signatures);

/* const_flow.c: for any item of `function`, which is NULL at program scope. */
bool const_may_be_lost(const outline *program, const declaration *function, uint32_t place);

#endif

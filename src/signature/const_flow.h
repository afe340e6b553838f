/* Whether a pointer to const can end up where something may write through it.
 *
 * The compiler refuses a write through such a pointer, but lets a cast drop the qualifier, and at most warns when an
 * assignment or a call does. So each use is followed outwards, until it is only read or compared, or is handed to
 * another pointer to const, whose uses are followed in turn. Whatever else happens to it counts as a write.
 * Only the bytes of a stored pointer are not followed, should a program read them as another type. */
#ifndef FERRY_SIGNATURE_CONST_FLOW_H
#define FERRY_SIGNATURE_CONST_FLOW_H

#include "signature/outline.h"

/* For any item of `function`, which is NULL at program scope. */
bool const_may_be_lost(const outline *program, const declaration *function, uint32_t place);

#endif

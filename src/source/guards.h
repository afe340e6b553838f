/* What keeps a header from being included twice. */
#ifndef FERRY_SOURCE_GUARDS_H
#define FERRY_SOURCE_GUARDS_H

#include "preprocessor/tokens.h"

/* X, if all of `source` is inside `#ifndef X` or `#if !defined X`, which `#define X` follows. Else TOKEN_END. */
token guard_macro_of(const char *source);

bool guard_has_pragma_once(const char *source);

#endif

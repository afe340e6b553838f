/* What `ferry embed` writes. No name or text of the user's can become code in either. */
#ifndef FERRY_CLI_EMBED_TEXT_H
#define FERRY_CLI_EMBED_TEXT_H

#include "failure.h"

bool embed_is_identifier(const char *name);

/* `name` is an identifier, or NULL for one made from the main file's name. */
ferry_status embed_write_header(text *to, const ferry_bundle *bundle, const char *name);

/* Fails if a path cannot be spelled so that Make and Ninja both take it for a path. */
ferry_status embed_write_depfile(text *to, const ferry_bundle *bundle, const char *target);

#endif

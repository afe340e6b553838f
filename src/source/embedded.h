/* The files of cl/, which scripts/embed.py puts into the library. */
#ifndef FERRY_SOURCE_EMBEDDED_H
#define FERRY_SOURCE_EMBEDDED_H

#include <ferry/program.h>

/* Named by their paths inside cl/. The last has a NULL name. */
extern const ferry_header embedded_files[];
/* Changes whenever one of them does. */
extern const char embedded_files_digest[];

/* NULL if there is no such file. */
const char *embedded_text(const char *name);

#endif

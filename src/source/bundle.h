/* A program's files in one run of bytes, with the file that each #include led to. Applications hold these, so every
 * later release must read this format: docs/compatibility.md describes it. */
#ifndef FERRY_SOURCE_BUNDLE_H
#define FERRY_SOURCE_BUNDLE_H

#include "base/record.h"
#include "source/options.h"

enum {
    BUNDLE_FORMAT = 1
};

typedef struct {
    char *name;
    byte_span contents;
    size_t original; /* the first file that is this same one, perhaps under another path */
} bundled_file;

/* In the file `from`, including `spelling` gives the file `to`. */
typedef struct {
    size_t from;
    char *spelling;
    size_t to;
} include_link;

/* It owns its strings and arrays, and not its spans. The first file is the main one. */
typedef struct {
    byte_span macros; /* as in compiler_options */
    byte_span others;
    bundled_file *files;
    size_t file_count;
    include_link *links;
    size_t link_count;
} bundle;

void bundle_format(const bundle *packed, text *bytes);
/* Depends on its arguments alone. Bare SPIR-V gives a bundle of one file. Call bundle_free even if it fails. */
ferry_status bundle_parse(bundle *packed, byte_span bytes);
void bundle_free(bundle *packed);

/* Puts its options in front of those. */
ferry_status bundle_add_options(const bundle *packed, compiler_options *options);

ferry_status bundle_add_file(bundle *packed, const char *name, byte_span contents, size_t original);
/* Does nothing if there is that link already. */
ferry_status bundle_add_link(bundle *packed, size_t from, const char *spelling, size_t to);
/* NULL if there is none. */
const include_link *bundle_find_link(const bundle *packed, size_t from, const char *spelling);

#endif

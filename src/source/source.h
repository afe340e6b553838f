/* A program's source as one text, with every #include written out.
 *
 * Ferry does this itself so that the cache's key covers every header, and kernels in headers can be rewritten.
 * It evaluates no #if, which only the driver can: a fault inside one becomes an #error, raised if that is reached. */
#ifndef FERRY_SOURCE_SOURCE_H
#define FERRY_SOURCE_SOURCE_H

#include "base/error.h"
#include "source/source_files.h"

#include <ferry/program.h>

enum {
    MAX_INCLUDE_DEPTH = 64,
    MAX_SELF_INCLUSION = 3, /* how often a file without a guard may be open at once */
    MAX_INCLUDES = 100000
};

/* What the text calls itself with #line, in place of a name that each driver makes up. */
#define SOURCE_NAME "<ferry-source>"
/* An #error of Ferry's is this and then its place in `faults`. */
#define SOURCE_FAULT "FERRY_SOURCE_FAULT_"

/* From `first_line` of the text on, the lines are those of one file. */
typedef struct {
    size_t first_line;
    size_t file;
    size_t line;
} source_span;

typedef struct {
    text code;
    bool is_spirv; /* then `code` is the module, and there is one name and nothing else */
    char **names;
    size_t name_count;
    source_span *spans;
    size_t span_count;
    failure **faults;
    size_t fault_count;
} program_source;

/* Adds the options that an embedded source brings to `options`. Call source_free even if it fails. */
ferry_status source_assemble(program_source *source, const ferry_build_options *request, compiler_options *options);
/* The same, from a set that the caller makes and frees. Its files' names move to `source`. */
ferry_status source_assemble_from(program_source *source, source_files *files);
void source_free(program_source *source);

/* The file that a line of the text came from. Changes `*line` to its line there. */
const char *source_locate(const program_source *source, size_t *line);

#endif

/* A program's source as one text, with every #include written out.
 *
 * Ferry does this itself so that the cache's key covers every header. The text holds all branches of each #if, so it
 * is the same for every device and every choice of tuned macros, and a fault inside one becomes an #error. Only a
 * header that a macro names needs the preprocessor. Tuning is remembered under this text: a change to what is written
 * for a source loses it. */
#ifndef FERRY_SOURCE_SOURCE_H
#define FERRY_SOURCE_SOURCE_H

#include "base/error.h"
#include "preprocessor/predefined.h"
#include "source/source_files.h"

#include <ferry/device.h>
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
    bool is_spirv; /* then `code` is the module, and there are only names besides */
    char **names;
    size_t name_count;
    source_span *spans;
    size_t span_count;
    failure **faults;
    size_t fault_count;
    size_t lines_that_name_headers; /* the macros read up to here may have chosen a header; 0 if none did */
} program_source;

/* The result, be it a failure, is provisional if `known->has_guessed` is then set. Call source_free even if it fails.
 */
ferry_status source_assemble(program_source *source, source_files *files, predefined *known);
void source_free(program_source *source);

/* The file that a line of the text came from. Changes `*line` to its line there. */
const char *source_locate(const program_source *source, size_t *line);

/* build_log.c: adds the compiler's log, without the lines that say nothing about the source. */
void build_log_translate(const program_source *source, const char *log, text *translated);
/* Sets the error for a source that did not compile. */
ferry_status build_log_report(const program_source *source, const char *log, const ferry_device_info *device);

#endif

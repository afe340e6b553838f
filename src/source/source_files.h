/* The files of one build: where they are found, and their text made uniform. */
#ifndef FERRY_SOURCE_SOURCE_FILES_H
#define FERRY_SOURCE_SOURCE_FILES_H

#include "os/files.h"
#include "preprocessor/tokens.h"
#include "source/bundle.h"
#include "source/options.h"

#include <ferry/program.h>

enum {
    MAX_SOURCE_BYTES = 16 << 20,
    MAX_SOURCE_FILES = 4096
};

typedef enum {
    FILE_ON_DISK,
    FILE_GIVEN_AS_TEXT,
    FILE_IN_MEMORY,
    FILE_IN_BUNDLE,
    FILE_EMBEDDED
} file_place;

typedef struct source_file {
    char *name;
    char *characters; /* no byte-order mark, \n for line ends, and one at the end */
    size_t bytes;     /* as it was read */
    bool is_spirv;    /* then `characters` is the module */
    file_place place;
    os_file_identity identity;
    size_t place_in_bundle;
    /* The first of the build's files that is this same file, perhaps under another path. */
    struct source_file *original;
    size_t number;

    /* The assembler's notes. */
    bool was_examined;
    token guard; /* X, if all of it is inside #ifndef X or #if !defined X, and #define X; else TOKEN_END */
    bool has_pragma_once;
    size_t guarded_in; /* a branch in which the guard is known to be defined, or 0 */
    size_t once_in;    /* the same for #pragma once */
    unsigned times_open;
} source_file;

typedef struct {
    const ferry_build_options *request;
    compiler_options options; /* a bundle's, then the request's */
    bundle packed;            /* what request->binary holds */
    bundle *followed;         /* if not NULL, gets a link, by the files' numbers, for each include that is on disk */
    source_file **files;
    size_t count;
    size_t bytes;
} source_files;

/* The places in `files` of the two that every build of OpenCL C has. */
enum {
    MAIN_FILE,
    FILE_OF_OPTIONS
};

/* Reads the options and the main file. Call source_files_free even if it fails. */
ferry_status source_files_open(source_files *set, const ferry_build_options *request);
/* So that the next assembly numbers its files as a first one would. The main file stays: it may be a pipe. */
void source_files_forget_includes(source_files *set);

/* Succeeds with `*found` NULL if there is no such file. */
ferry_status source_files_find(source_files *set, const source_file *includer, const char *name, bool is_quoted,
                               source_file **found);
/* Sets the error that says where source_files_find looked. */
ferry_status source_files_report_missing(const source_files *set, const source_file *includer, const char *name);

void source_files_free(source_files *set);

/* guards.c: the `guard` and `has_pragma_once` of a file with this text. */
token guard_macro_of(const char *source);
bool guard_has_pragma_once(const char *source);

#endif

/* nvcc's command line, sorted by the tool that each part is for. */
#ifndef FERRY_CUDA_CC_OPTIONS_H
#define FERRY_CUDA_CC_OPTIONS_H

#include "string_list.h"

typedef enum {
    GOAL_PROGRAM, /* or a shared library */
    GOAL_OBJECTS,
    GOAL_ARCHIVE,
    GOAL_DEVICE_LINK,
    GOAL_OPENCL,
    GOAL_TEXT /* -E, -M and -MM */
} goal;

typedef enum {
    LANGUAGE_NONE, /* for the linker */
    LANGUAGE_C,
    LANGUAGE_CXX,
    LANGUAGE_CUDA
} language;

typedef struct {
    goal goal;
    const char *output;        /* or NULL */
    const char *output_folder; /* or NULL */
    const char *keep_folder;   /* for the files between the steps; NULL if they are removed */
    const char *host_compiler; /* or NULL */
    const char *standard;      /* such as "-std=c++17", or NULL */
    const char *open_flag;     /* one for the host whose value is the next such flag, or NULL */
    unsigned architecture;     /* such as 80 */
    language forced_language;
    bool is_relocatable;
    bool has_fast_math;
    bool has_debug_information;
    bool is_verbose;
    bool is_shared;
    bool is_unfused;

    string_list inputs;
    string_list source_flags;     /* for both sides of every source */
    string_list host_flags;       /* for compiling and linking the host's side */
    string_list dependency_flags; /* -MD and similar options */
    string_list link_flags;
} options;

/* Ends the process for a mistake, for --help and for --version. */
options options_read(string_list line);

language language_of(const options *given, const char *input);

#endif

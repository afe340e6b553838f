/* Other programs, and the files that pass between them. Each function here ends the process if it fails. */
#ifndef FERRY_CUDA_CC_TOOLS_H
#define FERRY_CUDA_CC_TOOLS_H

#include "string_list.h"

/* Where the parts of this Ferry are, in a build tree or an installation. */
typedef struct {
    const char *clang;
    const char *cuda_headers;
    const char *ferry_headers;
    const char *cuda_library_folder;
    const char *ferry_library_folder;
} toolchain;

const toolchain *toolchain_find(void);

/* `keep_folder` is NULL for a temporary one, which is removed at the end. */
void tools_start(const char *keep_folder, bool is_verbose);

/* The folder that unsupported.h describes. */
const char *hidden_headers(void);

/* A path that no other call gives, with the source's name in it. */
const char *intermediate_file(const char *source, const char *suffix);

void run_tool(string_list line);
/* Returns whether the tool succeeded, and gives its messages to the caller instead of printing them. */
bool try_tool(string_list line, char **messages);

/* A zero follows the last byte. */
char *read_file(const char *path, size_t *bytes);
void write_file(const char *path, const void *contents, size_t bytes);
void require_file(const char *path);
const char *absolute_path(const char *path);
bool is_regular_file(const char *path);
bool is_same_file(const char *first, const char *second);

#endif

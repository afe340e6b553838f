/* Strings, and lists of them for command lines. The process is short, so nothing that is allocated here is freed. */
#ifndef FERRY_CUDA_CC_STRING_LIST_H
#define FERRY_CUDA_CC_STRING_LIST_H

#include "cuda/translate/prefix.h"

#include <ferry/base.h>

enum {
    EXIT_USAGE = 2
};

/* Ends the process with a message. */
_Noreturn void quit(int code, const char *format, ...) FERRY_PRINTF_(2);

/* Zeroed. Quits if memory runs out. */
void *allocate_forever(size_t bytes);
char *formatted(const char *format, ...) FERRY_PRINTF_(1);

/* Whether it is one of the words in `list`, which spaces separate. A word that ends in * is a start. */
bool is_among(const char *word, const char *list);

/* The part after the last folder, and the same without its suffix. */
const char *base_name(const char *path);
const char *stem_of(const char *path);
/* With its dot, or "". */
const char *suffix_of(const char *path);

/* Zero is empty. NULL follows the last. */
typedef struct {
    const char **each;
    size_t count;
} string_list;

void string_list_add_list(string_list *line, const char *const *added, size_t count);
#define string_list_add(line, ...)                                 \
    string_list_add_list(line, (const char *const[]){__VA_ARGS__}, \
                         sizeof((const char *const[]){__VA_ARGS__}) / sizeof(char *))
void string_list_join(string_list *line, string_list added);

/* Cuts at any of `separators` outside double quotes, and drops the quotes. A backslash keeps the next character. */
string_list string_list_split(const char *list, const char *separators);

#endif

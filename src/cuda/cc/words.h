/* Strings and command lines. The process is short, so what is made here stays until it ends. */
#ifndef FERRY_CUDA_CC_WORDS_H
#define FERRY_CUDA_CC_WORDS_H

#include <ferry/base.h>

enum {
    EXIT_USAGE = 2
};

/* Ends the process with a message. */
_Noreturn void quit(int code, const char *format, ...) FERRY_PRINTF_(2);

/* Zeroed. Quits if memory runs out. */
void *lasting(size_t bytes);
char *formatted(const char *format, ...) FERRY_PRINTF_(1);

bool starts_with(const char *whole, const char *start);
/* Whether it is one of the words in `list`, which spaces separate. A word that ends in * is a start. */
bool is_among(const char *word, const char *list);

/* The part after the last folder, and the same without its suffix. */
const char *last_name(const char *path);
const char *stem_of(const char *path);
/* With its dot, or "". */
const char *suffix_of(const char *path);

/* Zero is empty. NULL follows the last. */
typedef struct {
    const char **each;
    size_t count;
} words;

void words_add_list(words *line, const char *const *added, size_t count);
#define words_add(line, ...)                                 \
    words_add_list(line, (const char *const[]){__VA_ARGS__}, \
                   sizeof((const char *const[]){__VA_ARGS__}) / sizeof(char *))
void words_join(words *line, words added);

/* Cuts at any of `separators` outside double quotes, and drops the quotes. A backslash keeps the next character. */
words words_split(const char *list, const char *separators);

#endif

/* One lasting copy of each name, since a kernel's name and a call's file may be gone before the report is made. */
#ifndef FERRY_OBSERVE_VOCABULARY_H
#define FERRY_OBSERVE_VOCABULARY_H

#include <stddef.h>

enum {
    MAX_WORDS = 4096
};

/* Zero is empty. */
typedef struct {
    char *slots[2 * MAX_WORDS];
    size_t count;
} vocabulary;

/* Equal words get one address. NULL stays NULL, and words that find no room all become "(other)". */
const char *vocabulary_keep(vocabulary *words, const char *word);
void vocabulary_free(vocabulary *words);

#endif

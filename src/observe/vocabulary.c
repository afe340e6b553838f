#include "observe/vocabulary.h"

#include "base/fingerprint.h"
#include "base/numbers.h"

#include <stdlib.h>
#include <string.h>

const char *vocabulary_keep(vocabulary *words, const char *word)
{
    if (!word)
        return NULL;
    size_t index = fingerprint(word, strlen(word), 0) % COUNT_OF(words->slots);
    while (words->slots[index] && strcmp(words->slots[index], word) != 0)
        index = (index + 1) % COUNT_OF(words->slots);
    if (!words->slots[index] && words->count < MAX_WORDS) {
        words->slots[index] = strdup(word);
        words->count++;
    }
    return words->slots[index] ? words->slots[index] : "(other)";
}

void vocabulary_free(vocabulary *words)
{
    for (size_t i = 0; i < COUNT_OF(words->slots); i++)
        free(words->slots[i]);
}

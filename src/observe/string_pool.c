#include "observe/string_pool.h"

#include "base/fingerprint.h"
#include "base/numbers.h"

#include <stdlib.h>
#include <string.h>

const char *string_pool_intern(string_pool *strings, const char *string)
{
    if (!string)
        return NULL;
    size_t index = fingerprint(string, strlen(string), 0) % COUNT_OF(strings->slots);
    while (strings->slots[index] && strcmp(strings->slots[index], string) != 0)
        index = (index + 1) % COUNT_OF(strings->slots);
    if (!strings->slots[index] && strings->count < MAX_POOLED_STRINGS) {
        strings->slots[index] = strdup(string);
        strings->count++;
    }
    return strings->slots[index] ? strings->slots[index] : "(other)";
}

void string_pool_free(string_pool *strings)
{
    for (size_t i = 0; i < COUNT_OF(strings->slots); i++)
        free(strings->slots[i]);
}

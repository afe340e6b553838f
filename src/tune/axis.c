#include "tune/axis.h"

#include "base/error.h"

#include <string.h>

#define NAME_CHARACTERS "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789_."

static bool take(const char **cursor, const char *allowed, char *into, size_t room)
{
    const size_t length = strspn(*cursor, allowed);
    if (length == 0 || length >= room)
        return false;
    memcpy(into, *cursor, length);
    *cursor += length;
    return true;
}

ferry_status axis_read(axis *read, const char *words)
{
    memset(read, 0, sizeof *read);
    const char *cursor = words;
    bool is_valid = take(&cursor, NAME_CHARACTERS, read->name, sizeof read->name) && *cursor == '=';
    while (is_valid && *cursor) {
        if (read->count == AXIS_VALUES)
            return error_set(FERRY_ERR_LIMIT, "parameter %s has more than %d values", read->name, AXIS_VALUES);
        cursor++;
        is_valid = take(&cursor, NAME_CHARACTERS "+-", read->values[read->count++], AXIS_VALUE_BYTES) &&
                   (*cursor == ',' || *cursor == '\0');
    }
    if (is_valid)
        return FERRY_OK;
    return error_set(FERRY_ERR_INVALID,
                     "cannot read the parameter '%s'. Write it like TILE=8,16,32: a name of up to %d characters, then "
                     "numbers or words of up to %d.",
                     words, AXIS_NAME_BYTES - 1, AXIS_VALUE_BYTES - 1);
}

#include "json.h"

#include <stdlib.h>
#include <string.h>

static bool take_one_of(json_span *rest, const char *characters)
{
    const bool found = rest->at < rest->end && *rest->at != '\0' && strchr(characters, *rest->at);
    rest->at += found;
    return found;
}

static void skip_space(json_span *rest)
{
    while (rest->at < rest->end && (*rest->at == ' ' || *rest->at == '\n' || *rest->at == '\r' || *rest->at == '\t'))
        rest->at++;
}

bool json_take_mark(json_span *rest, char mark)
{
    skip_space(rest);
    const bool found = rest->at < rest->end && *rest->at == mark;
    rest->at += found;
    return found;
}

static bool take_escape(json_span *rest)
{
    if (!take_one_of(rest, "u"))
        return take_one_of(rest, "\"\\/bfnrt");
    for (int i = 0; i < 4; i++)
        if (!take_one_of(rest, "0123456789abcdefABCDEF"))
            return false;
    return true;
}

static bool take_string(json_span *rest)
{
    if (!json_take_mark(rest, '"'))
        return false;
    while (rest->at < rest->end && (unsigned char)*rest->at >= ' ') {
        const char next = *rest->at++;
        if (next == '"')
            return true;
        if (next == '\\' && !take_escape(rest))
            return false;
    }
    return false;
}

static bool take_digits(json_span *rest)
{
    const char *first = rest->at;
    while (rest->at < rest->end && *rest->at >= '0' && *rest->at <= '9')
        rest->at++;
    return rest->at > first;
}

static bool take_number(json_span *rest)
{
    take_one_of(rest, "-");
    if (!take_one_of(rest, "0") && !take_digits(rest))
        return false;
    if (take_one_of(rest, ".") && !take_digits(rest))
        return false;
    if (!take_one_of(rest, "eE"))
        return true;
    take_one_of(rest, "+-");
    return take_digits(rest);
}

static bool take_word(json_span *rest, const char *word)
{
    const size_t length = strlen(word);
    const bool found = (size_t)(rest->end - rest->at) >= length && memcmp(rest->at, word, length) == 0;
    rest->at += found ? length : 0;
    return found;
}

bool json_take_key(json_span *rest, json_span *key)
{
    skip_space(rest);
    key->at = rest->at;
    const bool is_string = take_string(rest);
    key->end = rest->at;
    return is_string && json_take_mark(rest, ':');
}

static bool take_any(json_span *rest, int depth)
{
    const bool is_object = json_take_mark(rest, '{');
    if (!is_object && !json_take_mark(rest, '[')) {
        if (rest->at < rest->end && *rest->at == '"')
            return take_string(rest);
        return take_word(rest, "true") || take_word(rest, "false") || take_word(rest, "null") || take_number(rest);
    }
    const char closing = is_object ? '}' : ']';
    if (depth == JSON_MAX_DEPTH)
        return false;
    if (json_take_mark(rest, closing))
        return true;
    do {
        json_span key;
        if ((is_object && !json_take_key(rest, &key)) || !take_any(rest, depth + 1))
            return false;
    } while (json_take_mark(rest, ','));
    return json_take_mark(rest, closing);
}

bool json_take_value(json_span *rest, json_span *value)
{
    skip_space(rest);
    value->at = rest->at;
    const bool is_valid = take_any(rest, 0);
    value->end = rest->at;
    return is_valid;
}

void json_find_members(json_span object, const char *const *keys, json_span *values, size_t count)
{
    memset(values, 0, count * sizeof *values);
    json_span key;
    json_span value;
    for (bool more = json_is_object(object) && json_take_mark(&object, '{');
         more && json_take_key(&object, &key) && json_take_value(&object, &value); more = json_take_mark(&object, ','))
        for (size_t i = 0; i < count; i++)
            if (json_is(key, keys[i]))
                values[i] = value;
}

bool json_is(json_span value, const char *string)
{
    const size_t length = strlen(string);
    return json_is_string(value) && (size_t)(value.end - value.at) == length + 2 &&
           memcmp(value.at + 1, string, length) == 0;
}

bool json_is_string(json_span value)
{
    return value.at && *value.at == '"';
}

bool json_is_object(json_span value)
{
    return value.at && *value.at == '{';
}

bool json_read_number(json_span value, double most, double *number)
{
    char digits[64];
    if (!value.at || *value.at < '0' || *value.at > '9' || (size_t)(value.end - value.at) >= sizeof digits)
        return false;
    memcpy(digits, value.at, (size_t)(value.end - value.at));
    digits[value.end - value.at] = '\0';
    *number = strtod(digits, NULL);
    return *number <= most;
}

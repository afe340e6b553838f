/* Walking JSON where it lies: nothing is copied, allocated or unescaped. */
#ifndef FERRY_CLI_JSON_H
#define FERRY_CLI_JSON_H

#include <stdbool.h>
#include <stddef.h>

#define JSON_MAX_DEPTH 16

/* The bytes of one value, or those that are left to read. Zero is an absent value. */
typedef struct json_span {
    const char *at;
    const char *end;
} json_span;

/* Each `take` skips white space first. If it fails, `rest->at` is where the text stopped making sense. */
bool json_take_mark(json_span *rest, char mark);
/* Checks the whole value's grammar. Strings may hold bytes that are not UTF-8. */
bool json_take_value(json_span *rest, json_span *value);
/* A string and the colon after it. */
bool json_take_key(json_span *rest, json_span *key);

/* The functions below take values from json_take_value, of any type. */

/* Sets `values[i]` to the member called `keys[i]`, or to an absent value. */
void json_find_members(json_span object, const char *const *keys, json_span *values, size_t count);
/* Whether it is this string, written without escapes. */
bool json_is(json_span value, const char *string);
bool json_is_string(json_span value);
bool json_is_object(json_span value);
/* False unless it is a number from 0 to `most`. */
bool json_read_number(json_span value, double most, double *number);

#endif

/* Numbers, units and JSON strings as the library and the command write and read them, whatever the locale. */
#ifndef FERRY_BASE_FORMAT_H
#define FERRY_BASE_FORMAT_H

#include "base/text.h"

/* Returned by value so that it can stand among a format's arguments. */
typedef struct {
    char text[64];
} short_text;

/* With this many decimals, up to 9. What is negative or not a number is written as 0. */
short_text format_decimal(double value, unsigned decimals);
/* Such as "12.3 ms". */
short_text format_seconds(double seconds);

/* Adds the characters as they stand inside a JSON string. Bytes that are not UTF-8 become U+FFFD. */
void format_json_escaped(text *out, const char *characters);

/* The bytes in the unit that follows a size's number, or 0 if it is no unit. As in GNU's tools, K and KiB are 1024
 * and kB is 1000, and likewise for M, G and T. The first letter may have either case. "" and "B" are 1. */
uint64_t bytes_per_unit(const char *unit);

#endif

/* Numbers and labels as the trace and the report write them, whatever the locale. */
#ifndef FERRY_OBSERVE_SPELLING_H
#define FERRY_OBSERVE_SPELLING_H

#include "base/text.h"

/* Returned by value so that it can stand among a format's arguments. */
typedef struct {
    char words[32];
} spelled;

/* With this many decimals, up to 9. What is negative or not a number is written as 0. */
spelled spell_number(double value, unsigned decimals);
/* Such as "12.3 ms". */
spelled spell_duration(double seconds);

/* Adds the characters as they stand inside a JSON string. Bytes that are not UTF-8 become U+FFFD. */
void spell_for_json(text *out, const char *characters);

#endif

/* Serialises numbers and byte strings in the same way on every machine. A number is 8 bytes, little-endian, and a
 * string is its length and then its bytes. */
#ifndef FERRY_BASE_RECORD_H
#define FERRY_BASE_RECORD_H

#include "base/text.h"

typedef struct {
    const void *bytes;
    size_t count;
} byte_span;

void record_add_number(text *record, uint64_t number);
void record_add_bytes(text *record, byte_span bytes);
void record_add_string(text *record, const char *string);

/* The first bad read sets `failed`, and later reads give zero or NULL. So check it once, at the end. */
typedef struct {
    byte_span rest;
    bool failed;
} record_reader;

size_t record_number(record_reader *from, size_t largest);
/* Points into the record. */
byte_span record_bytes(record_reader *from);
/* For free(). */
char *record_string(record_reader *from);

#endif

#include "base/record.h"

#include <string.h>

enum {
    NUMBER_BYTES = 8
};

void record_add_number(text *record, uint64_t number)
{
    unsigned char bytes[NUMBER_BYTES];
    for (size_t i = 0; i < sizeof bytes; i++)
        bytes[i] = (unsigned char)(number >> (8 * i));
    text_add_bytes(record, (const char *)bytes, sizeof bytes);
}

void record_add_bytes(text *record, byte_span bytes)
{
    record_add_number(record, bytes.count);
    text_add_bytes(record, bytes.bytes, bytes.count);
}

void record_add_string(text *record, const char *string)
{
    record_add_bytes(record, (byte_span){string, strlen(string)});
}

static byte_span take(record_reader *from, size_t count)
{
    from->failed = from->failed || count > from->rest.count;
    if (from->failed)
        return (byte_span){"", 0};
    const byte_span taken = {from->rest.bytes, count};
    from->rest = (byte_span){(const char *)taken.bytes + count, from->rest.count - count};
    return taken;
}

size_t record_number(record_reader *from, size_t largest)
{
    const byte_span taken = take(from, NUMBER_BYTES);
    uint64_t number = 0;
    for (size_t i = 0; i < taken.count; i++)
        number |= (uint64_t)((const unsigned char *)taken.bytes)[i] << (8 * i);
    from->failed = from->failed || number > largest;
    return from->failed ? 0 : (size_t)number;
}

byte_span record_bytes(record_reader *from)
{
    return take(from, record_number(from, SIZE_MAX));
}

char *record_string(record_reader *from)
{
    const byte_span taken = record_bytes(from);
    char *string = from->failed || memchr(taken.bytes, '\0', taken.count) ? NULL : strndup(taken.bytes, taken.count);
    from->failed = !string;
    return string;
}

/* Values as the commands print them. */
#ifndef FERRY_CLI_FORMAT_H
#define FERRY_CLI_FORMAT_H

#include <stddef.h>
#include <stdio.h>

typedef struct phrase {
    char words[64];
} phrase;

/* Such as "12 bytes" or "1.5 GiB". */
phrase format_bytes(size_t bytes);

/* Writes a quoted JSON string. Bytes that are not UTF-8 become U+FFFD, and '<' is escaped, so that it can stand in a
 * page's script. */
void format_json_string(FILE *to, const char *string);

/* Copies a valid JSON value, with those same two changes. */
void format_json_for_page(FILE *to, const char *value, size_t size);

#endif

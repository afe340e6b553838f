/* From a pointer to its allocation, and the words for one. */
#ifndef FERRY_MEMORY_LOOKUP_H
#define FERRY_MEMORY_LOOKUP_H

#include "memory/kind.h"

/* In any phase; NULL for ordinary host memory. */
allocation *allocation_find(const void *pointer);

/* Such as "pinned". */
const char *memory_kind_name(ferry_memory_kind kind);

/* Such as "the device allocation of 4096 bytes from main.c:12". */
typedef struct {
    char text[400];
} allocation_words;

allocation_words allocation_name(const allocation *record);
/* The same for the allocation that a command's range is in, or its size if there is none by now. This searches all of
 * the device's allocations. */
allocation_words range_name_from_any_thread(const command_range *range);
/* Such as "START from main.c:12", or `start` alone for a call without a site. */
allocation_words words_with_site(const char *start, const char *preposition, ferry_site site);

ferry_status allocation_refuse_freed(const allocation *record, const void *pointer);

#endif

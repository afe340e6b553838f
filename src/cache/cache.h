/* The disk cache: contents of any kind, each in a file that is named by its key.
 *
 * Threads and processes share it without locks. It never fails: what cannot be read is absent, and what cannot be
 * written is dropped, with a line in the log. */
#ifndef FERRY_CACHE_CACHE_H
#define FERRY_CACHE_CACHE_H

#include "base/hash.h"
#include "base/record.h"

#include <stdatomic.h>

enum {
    CACHE_FORMAT = 1,              /* of an entry's frame. Every later release must read this one. */
    CACHE_BYTES = 512 << 20,       /* on each section */
    CACHE_LEAST_CHARGE = 64 << 10, /* what a small entry counts for, which bounds their number */
    CACHE_ORPHAN_SECONDS = 600     /* after which an unfinished file has no writer */
};

/* Each has a limit of its own, so that compiling never pushes out tuning. */
typedef enum {
    SECTION_PROGRAMS,
    SECTION_VALUES,
    SECTION_COUNT
} cache_section;

typedef struct {
    cache_section section;
    digest hash;
} cache_key;

typedef struct {
    char *path;   /* NULL if there is no cache */
    size_t limit; /* in bytes */
    atomic_bool has_warned;
} disk_cache;

/* `setting` is a folder, "off", or NULL for the user's cache folder. Touches no file. */
ferry_status cache_open(disk_cache *cache, const char *setting);
void cache_close(disk_cache *cache);

/* Whether a write could be kept: so that nobody prepares one in vain. */
bool cache_is_usable(disk_cache *cache);

/* A hash of `kind`, such as "program", and the device and its driver. Add the rest.
 * Remembered values are found by it, so it must give the same in every release. */
hasher cache_start_key(const ferry_device *device, const char *kind);

/* Adds the entry's contents to `contents`, and marks it as used. */
bool cache_read(disk_cache *cache, const cache_key *key, text *contents);
/* Replaces the entry, then removes the least recently used ones until its section is within the limit.
 * Returns whether it was written. An entry in a newer format is neither replaced nor removed. */
bool cache_write(disk_cache *cache, const cache_key *key, byte_span contents);

/* Whether a file's name is that of an entry, or of an unfinished one. The folder may be one of the user's own, so a
 * file with any other name is to be left alone. */
bool cache_recognise(const char *name, cache_section *section, bool *is_unfinished);

/* The file's format. Parsing depends on its arguments alone, and `contents` points into `entry`. */
void cache_entry_format(text *entry, const digest *key, byte_span contents);
bool cache_entry_parse(byte_span entry, const digest *key, byte_span *contents);

#endif

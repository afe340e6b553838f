/* The disk cache: contents of any kind, each in a file that is named by its key.
 *
 * Threads and processes share it without locks. It never fails: what cannot be read is absent, and what cannot be
 * written is dropped, with a line in the log. */
#ifndef FERRY_PROGRAM_CACHE_H
#define FERRY_PROGRAM_CACHE_H

#include "base/hash.h"
#include "program/record.h"

#include <stdatomic.h>

enum {
    CACHE_FORMAT = 1,
    CACHE_BYTES = 512 << 20,
    CACHE_LEAST_CHARGE = 64 << 10, /* what a small entry counts for, which bounds their number */
    CACHE_ORPHAN_SECONDS = 600     /* after which an unfinished file has no writer */
};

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

/* A key that covers `kind`, such as "program", and the device, its driver and Ferry's version. Add the rest. */
hasher cache_start_key(const ferry_device *device, const char *kind);

/* Adds the entry's contents to `contents`, and marks it as used. */
bool cache_read(disk_cache *cache, const digest *key, text *contents);
/* Replaces the entry, then removes the least recently used ones until the cache is within its limit.
 * Returns whether it was written. */
bool cache_write(disk_cache *cache, const digest *key, byte_span contents);

/* The file's format. Parsing depends on its arguments alone, and `contents` points into `entry`. */
void cache_entry_format(text *entry, const digest *key, byte_span contents);
bool cache_entry_parse(byte_span entry, const digest *key, byte_span *contents);

#endif

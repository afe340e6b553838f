/* A key-value store for what a library keeps between runs for one device and driver, such as tuning results.
 *
 * The values live in the disk cache (FERRY_CACHE_DIR), so one may vanish at any time: store only what can be computed
 * again. This release of Ferry and later ones find a value on a device of the same model, driver and compute units that
 * was opened with the same `discrete` and `portable_limits`. */
#ifndef FERRY_REMEMBER_H
#define FERRY_REMEMBER_H

#include <ferry/base.h>

/* Stores the value of `key`. Start the key with your library's name, and include the version of the value's format. The
 * update is atomic for other threads and processes. Zero bytes deletes the value. Fails with FERRY_ERR_IO if the cache
 * is off or cannot be written. */
FERRY_API ferry_status ferry_remember_at(ferry_site site, ferry_device *device, const char *key, const void *value,
                                         size_t bytes);
#define ferry_remember(...) ferry_remember_at(FERRY_HERE, __VA_ARGS__)

/* Whether the cache is on and can be written, for a library that can do without it. Sets no error. */
FERRY_API bool ferry_can_remember(ferry_device *device);

/* Sets `*bytes` to the size of the value of `key`, and copies the value only if it fits in `room`.
 * A value that is absent or damaged has size 0, which is not an error. */
FERRY_API ferry_status ferry_recall_at(ferry_site site, ferry_device *device, const char *key, void *value, size_t room,
                                       size_t *bytes);
#define ferry_recall(...) ferry_recall_at(FERRY_HERE, __VA_ARGS__)

/* What a disk cache holds. Ferry may add members at the end. */
typedef struct ferry_cache_info {
    const char *path; /* NULL if the cache is off */
    size_t program_count, program_bytes;
    size_t value_count, value_bytes;
    size_t limit_bytes; /* for the programs, and again for the values */
} ferry_cache_info;

/* Counts the entries in `cache_dir`, which is as in ferry_open_options: NULL means FERRY_CACHE_DIR, or the default.
 * Needs no device and makes no folder. Fails with FERRY_ERR_IO if the folder is one that Ferry would not use. */
FERRY_API ferry_cache_info *ferry_cache_survey_at(ferry_site site, const char *cache_dir);
#define ferry_cache_survey(cache_dir) ferry_cache_survey_at(FERRY_HERE, cache_dir)

/* Frees the result of ferry_cache_survey. NULL is ignored. */
FERRY_API void ferry_cache_info_release(ferry_cache_info *info);

typedef struct ferry_cache_clear_options {
    size_t struct_size;
    const char *cache_dir;
    bool programs;
    bool values; /* all that was remembered, tuning and measurements included */
} ferry_cache_clear_options;

/* Removes the chosen kinds of entry, and no other file. Other threads and processes may be using the cache. Fails as
 * ferry_cache_survey does, or if the folder cannot be written.
 *     ferry_cache_clear(.programs = true); */
FERRY_API ferry_status ferry_cache_clear_at(ferry_site site, const ferry_cache_clear_options *options);
#define ferry_cache_clear(...) ferry_cache_clear_at(FERRY_HERE, FERRY_OPTIONS(ferry_cache_clear_options, __VA_ARGS__))

#endif

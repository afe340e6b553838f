/* Values that a library keeps between runs for one device and driver, such as measurements and tuning results.
 *
 * They live in the disk cache (FERRY_CACHE_DIR), so one may vanish at any time: keep only what can be found again.
 * A value is recalled by the same version of Ferry, on a device of the same model, driver and compute units that was
 * opened with the same `discrete` and `portable_limits`. */
#ifndef FERRY_REMEMBER_H
#define FERRY_REMEMBER_H

#include <ferry/base.h>

/* Replaces the value of `key`, which should start with the library's name and cover the value's format. Other threads
 * and processes see the old value or the new one, whole. Zero bytes forgets it.
 * Fails with FERRY_ERR_IO if the cache is off or cannot be written. */
FERRY_API ferry_status ferry_remember_at(ferry_site site, ferry_device *device, const char *key, const void *value,
                                         size_t bytes);
#define ferry_remember(...) ferry_remember_at(FERRY_HERE, __VA_ARGS__)

/* Whether the cache is on and can be written, for a library to which a lost value is no failure. Sets no error. */
FERRY_API bool ferry_can_remember(ferry_device *device);

/* Sets `*bytes` to the size of the value of `key`, and copies the value only if it fits in `room`.
 * A value that is absent or damaged has size 0, which is no failure. */
FERRY_API ferry_status ferry_recall_at(ferry_site site, ferry_device *device, const char *key, void *value, size_t room,
                                       size_t *bytes);
#define ferry_recall(...) ferry_recall_at(FERRY_HERE, __VA_ARGS__)

#endif

#include "device/device.h"
#include "program/program.h"

#include <ferry/remember.h>

#include <string.h>

/* Nothing here may depend on Ferry's version: tests/released/values.c holds later releases to these keys. */
static cache_key key_of(const ferry_device *device, const char *name)
{
    hasher key = cache_start_key(device, "remembered");
    const uint32_t opened_as[] = {device->info.compute_units, device->info.shares_host_memory,
                                  device->settings.portable_limits};
    hash_add(&key, opened_as, sizeof opened_as);
    hash_add_string(&key, name);
    return (cache_key){SECTION_VALUES, hash_finish(&key)};
}

static ferry_status check_call(ferry_site site, const ferry_device *device, const char *key, const void *value,
                               size_t bytes)
{
    ferry_status status = device_check(site, device);
    if (status == FERRY_OK)
        status = error_check_handle(site, key, "the key");
    return status == FERRY_OK && bytes > 0 ? error_check_handle(site, value, "the value") : status;
}

ferry_status ferry_remember_at(ferry_site site, ferry_device *device, const char *key, const void *value, size_t bytes)
{
    const ferry_status status = check_call(site, device, key, value, bytes);
    if (status != FERRY_OK)
        return status;
    disk_cache *cache = programs_cache(device);
    const cache_key name = key_of(device, key);
    if (cache_write(cache, &name, (byte_span){bytes > 0 ? value : "", bytes}))
        return FERRY_OK;
    if (!cache->path)
        return ferry_set_error_at(site, FERRY_ERR_IO, "the cache is off. Set FERRY_CACHE_DIR to a folder.");
    return ferry_set_error_at(site, FERRY_ERR_IO,
                              "the cache in %s cannot be written. FERRY_LOG=warn says why, and FERRY_CACHE_DIR chooses "
                              "another folder.",
                              cache->path);
}

bool ferry_can_remember(ferry_device *device)
{
    return device && cache_is_usable(programs_cache(device));
}

ferry_status ferry_recall_at(ferry_site site, ferry_device *device, const char *key, void *value, size_t room,
                             size_t *bytes)
{
    ferry_status status = check_call(site, device, key, value, room);
    if (status == FERRY_OK)
        status = error_check_handle(site, bytes, "the pointer for the size");
    if (status != FERRY_OK)
        return status;
    const cache_key name = key_of(device, key);
    text contents = {0};
    *bytes = cache_read(programs_cache(device), &name, &contents) ? contents.length : 0;
    if (*bytes > 0 && *bytes <= room)
        memcpy(value, contents.characters, *bytes);
    text_free(&contents);
    return FERRY_OK;
}

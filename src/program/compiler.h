/* What stays the same for every form of one program. */
#ifndef FERRY_PROGRAM_COMPILER_H
#define FERRY_PROGRAM_COMPILER_H

#include "cache/cache.h"
#include "device/device.h"
#include "driver/program.h"

typedef struct {
    ferry_device *device;
    disk_cache *cache;
    const char *options;
} compiler;

static inline driver_compiler compiler_driver(const compiler *with)
{
    return (driver_compiler){with->device->hardware, with->device->driver.handle, with->options};
}

/* Names what this compiler makes of `input`. `kind` ends in the version of the entry's layout. */
static inline cache_key compiler_key(const compiler *with, const char *kind, byte_span input)
{
    hasher key = cache_start_key(with->device, kind);
    hash_add_string(&key, ferry_version());
    hash_add(&key, &with->device->info.ptx_architecture, sizeof with->device->info.ptx_architecture);
    hash_add_string(&key, with->device->quirks->argument_info_needs_a_parameter ? "with dummies" : "");
    const char *setting = quirks_compiler_setting(with->device->quirks);
    if (setting)
        hash_add_string(&key, setting);
    if (with->device->quirks->repeats_code_between_loops)
        hash_add_string(&key, "with whole loops");
    hash_add_string(&key, with->options);
    hash_add(&key, input.bytes, input.count);
    return (cache_key){SECTION_PROGRAMS, hash_finish(&key)};
}

#endif

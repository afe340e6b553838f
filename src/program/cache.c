#include "program/cache.h"

#include "base/log.h"
#include "device/device.h"
#include "os/files.h"
#include "os/process.h"
#include "program/array.h"

#include <stdio.h>

#define ENDING ".ferry"
static const char magic[] = "ferry cache entry";

typedef struct {
    char name[sizeof(digest_words) + sizeof ENDING - 1];
} entry_name;

ferry_status cache_open(disk_cache *cache, const char *setting)
{
    const char *caches = os_variable("XDG_CACHE_HOME");
    const char *home = os_variable("HOME");
    text path = {0};
    if (setting && strcmp(setting, "off") != 0)
        text_add(&path, setting);
    else if (!setting && caches && *caches == '/') /* the XDG rule: a relative path is ignored */
        text_format(&path, "%s/ferry", caches);
    else if (!setting && home)
        text_format(&path, "%s/.cache/ferry", home);
    *cache = (disk_cache){.path = path.characters, .limit = CACHE_BYTES};
    return path.failed ? error_out_of_host_memory() : FERRY_OK;
}

void cache_close(disk_cache *cache)
{
    free(cache->path);
}

hasher cache_start_key(const ferry_device *device, const char *kind)
{
    const ferry_device_info *info = &device->hardware->info;
    const char *const parts[] = {kind,
                                 ferry_version(),
                                 info->platform,
                                 device->hardware->platform_version,
                                 info->vendor,
                                 info->name,
                                 info->driver_version,
                                 info->opencl_version,
                                 info->extensions};
    hasher key = hash_start();
    const uint32_t numbers[] = {CACHE_FORMAT, device->hardware->address_bits, info->ptx_architecture};
    hash_add(&key, numbers, sizeof numbers);
    for (size_t i = 0; i < COUNT_OF(parts); i++)
        hash_add_string(&key, parts[i]);
    for (const char *const *name = quirks_build_variables; *name; name++) {
        const char *value = os_variable(*name);
        hash_add_string(&key, value ? value : "");
    }
    return key;
}

void cache_entry_format(text *entry, const digest *key, byte_span contents)
{
    const digest checksum = hash_of(contents.bytes, contents.count);
    record_add_string(entry, magic);
    record_add_number(entry, CACHE_FORMAT);
    record_add_bytes(entry, (byte_span){key->bytes, sizeof key->bytes});
    record_add_bytes(entry, (byte_span){checksum.bytes, sizeof checksum.bytes});
    record_add_bytes(entry, contents);
}

static bool holds(byte_span span, const void *bytes, size_t count)
{
    return span.count == count && memcmp(span.bytes, bytes, count) == 0;
}

bool cache_entry_parse(byte_span entry, const digest *key, byte_span *contents)
{
    record_reader from = {.rest = entry};
    if (!holds(record_bytes(&from), magic, strlen(magic)) || record_number(&from, SIZE_MAX) != CACHE_FORMAT ||
        !holds(record_bytes(&from), key->bytes, sizeof key->bytes))
        return false;
    const byte_span checksum = record_bytes(&from);
    *contents = record_bytes(&from);
    const digest actual = hash_of(contents->bytes, contents->count);
    return !from.failed && from.rest.count == 0 && holds(checksum, actual.bytes, sizeof actual.bytes);
}

static entry_name name_of(const digest *key)
{
    entry_name result;
    (void)snprintf(result.name, sizeof result.name, "%s" ENDING, hash_in_hex(key).digits);
    return result;
}

static void warn_once(disk_cache *cache, os_file_error error)
{
    if (!atomic_exchange(&cache->has_warned, true))
        log_line(FERRY_LOG_WARN, "running without the cache in %s: %s. FERRY_CACHE_DIR chooses another folder.",
                 cache->path, os_file_reason(error).words);
}

/* Anew for each use, so that the folder may be deleted at any time. Entries are code that this process will run:
 * hence a folder that nobody else can write. */
static bool open_folder(disk_cache *cache, os_folder *folder)
{
    if (!cache->path)
        return false;
    const os_file_error error = os_folder_open_private(cache->path, folder);
    if (error)
        warn_once(cache, error);
    return !error;
}

bool cache_is_usable(disk_cache *cache)
{
    os_folder folder;
    if (!open_folder(cache, &folder))
        return false;
    const os_file_error error = os_folder_check_writable(folder);
    if (error)
        warn_once(cache, error);
    os_folder_close(folder);
    return !error;
}

bool cache_read(disk_cache *cache, const digest *key, text *contents)
{
    os_folder folder;
    if (!open_folder(cache, &folder))
        return false;
    os_file_contents file;
    const os_file_error error = os_folder_read(folder, name_of(key).name, cache->limit, &file);
    os_folder_close(folder);

    byte_span inside = {0};
    const bool is_sound = !error && cache_entry_parse((byte_span){file.bytes, file.count}, key, &inside);
    if (is_sound)
        text_add_bytes(contents, inside.bytes, inside.count);
    else if (error != OS_FILE_MISSING)
        log_line(FERRY_LOG_INFO, "passed over %s/%s: %s", cache->path, name_of(key).name,
                 error ? os_file_reason(error).words : "it is damaged");
    free(file.bytes);
    return is_sound && !contents->failed;
}

typedef struct {
    entry_name file;
    size_t charge;
    double age;
} listed_entry;

typedef struct {
    os_folder folder;
    const char *kept;
    listed_entry *entries;
    size_t count;
    size_t charge;
} inventory;

/* The folder may be one of the user's own, so a file with any other name is left alone. */
static void take_stock(const os_folder_item *item, void *context)
{
    inventory *stock = context;
    const size_t digits = strspn(item->name, "0123456789abcdef");
    if (digits != 2 * sizeof(digest))
        return;
    const char *ending = item->name + digits;
    if (strncmp(ending, ENDING OS_UNFINISHED_MARK, strlen(ENDING OS_UNFINISHED_MARK)) == 0 &&
        item->age > CACHE_ORPHAN_SECONDS)
        os_folder_remove(stock->folder, item->name);
    if (strcmp(ending, ENDING) != 0)
        return;
    const size_t charge = larger(item->bytes, CACHE_LEAST_CHARGE);
    stock->charge = capped_sum(stock->charge, charge);
    listed_entry *entry = strcmp(item->name, stock->kept) != 0 ? ARRAY_ADD(stock->entries, stock->count) : NULL;
    if (entry) {
        *entry = (listed_entry){.charge = charge, .age = item->age};
        memcpy(entry->file.name, item->name, sizeof entry->file.name);
    }
}

static int oldest_first(const void *a, const void *b)
{
    const double first = ((const listed_entry *)a)->age;
    const double second = ((const listed_entry *)b)->age;
    return (first < second) - (first > second);
}

static void trim(os_folder folder, size_t limit, const char *kept)
{
    inventory stock = {.folder = folder, .kept = kept};
    os_folder_list(folder, take_stock, &stock);
    if (stock.count > 0 && stock.charge > limit)
        qsort(stock.entries, stock.count, sizeof *stock.entries, oldest_first);
    for (size_t i = 0; i < stock.count && stock.charge > limit; i++) {
        os_folder_remove(folder, stock.entries[i].file.name);
        stock.charge -= stock.entries[i].charge;
    }
    free(stock.entries);
}

bool cache_write(disk_cache *cache, const digest *key, byte_span contents)
{
    text entry = {0};
    cache_entry_format(&entry, key, contents);
    os_folder folder;
    bool is_written = false;
    if (!entry.failed && entry.length <= cache->limit && open_folder(cache, &folder)) {
        const entry_name file = name_of(key);
        const os_file_error error = os_folder_replace(folder, file.name, entry.characters, entry.length);
        if (error)
            warn_once(cache, error);
        is_written = !error;
        trim(folder, cache->limit, file.name);
        os_folder_close(folder);
    }
    text_free(&entry);
    return is_written;
}

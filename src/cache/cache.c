#include "cache/cache.h"

#include "base/array.h"
#include "base/log.h"
#include "device/device.h"
#include "os/files.h"
#include "os/paths.h"

#include <stdio.h>

#define LONGEST_ENDING ".value.ferry"
static const char *const endings[] = {[SECTION_PROGRAMS] = ".ferry", [SECTION_VALUES] = LONGEST_ENDING};
static const char magic[] = "ferry cache entry";

typedef struct {
    char name[sizeof(digest_words) + sizeof LONGEST_ENDING - 1];
} entry_name;

ferry_status cache_open(disk_cache *cache, const char *setting)
{
    const os_place caches = os_user_caches();
    text path = {0};
    if (setting && strcmp(setting, "off") != 0)
        text_add(&path, setting);
    else if (!setting && caches.base)
        text_format(&path, "%s%sferry", caches.base, caches.rest);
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
                                 info->platform,
                                 device->hardware->platform_version,
                                 info->vendor,
                                 info->name,
                                 info->driver_version,
                                 info->opencl_version,
                                 info->extensions};
    hasher key = hash_start();
    const uint32_t address_bits = device->hardware->address_bits;
    hash_add(&key, &address_bits, sizeof address_bits);
    for (size_t i = 0; i < COUNT_OF(parts); i++)
        hash_add_string(&key, parts[i]);
    for (const char *const *name = quirks_build_variables; *name; name++) {
        const char *value = quirks_build_setting(*name);
        /* One that is not set leaves no mark, so that the list may grow. */
        if (value) {
            hash_add_string(&key, *name);
            hash_add_string(&key, value);
        }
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

/* 0 for what is no entry. */
static size_t read_format(record_reader *from)
{
    return holds(record_bytes(from), magic, strlen(magic)) ? record_number(from, UINT16_MAX) : 0;
}

static bool is_newer(const os_file_contents *file)
{
    return file->bytes && read_format(&(record_reader){.rest = {file->bytes, file->count}}) > CACHE_FORMAT;
}

bool cache_entry_parse(byte_span entry, const digest *key, byte_span *contents)
{
    record_reader from = {.rest = entry};
    if (read_format(&from) != CACHE_FORMAT || !holds(record_bytes(&from), key->bytes, sizeof key->bytes))
        return false;
    const byte_span checksum = record_bytes(&from);
    *contents = record_bytes(&from);
    const digest actual = hash_of(contents->bytes, contents->count);
    return !from.failed && from.rest.count == 0 && holds(checksum, actual.bytes, sizeof actual.bytes);
}

static entry_name name_of(const cache_key *key)
{
    entry_name result;
    (void)snprintf(result.name, sizeof result.name, "%s%s", hash_in_hex(&key->hash).digits, endings[key->section]);
    return result;
}

bool cache_recognise(const char *name, cache_section *section, bool *is_unfinished)
{
    const size_t digits = strspn(name, "0123456789abcdef");
    for (*section = SECTION_PROGRAMS; digits == 2 * sizeof(digest) && *section < SECTION_COUNT; (*section)++) {
        const size_t length = strlen(endings[*section]);
        if (strncmp(name + digits, endings[*section], length) != 0)
            continue;
        const char *rest = name + digits + length;
        *is_unfinished = strncmp(rest, OS_UNFINISHED_MARK, strlen(OS_UNFINISHED_MARK)) == 0;
        return *is_unfinished || !*rest;
    }
    return false;
}

static void warn_once(disk_cache *cache, os_file_error error)
{
    if (!atomic_exchange(&cache->has_warned, true))
        log_line(FERRY_LOG_WARN, "running without the cache in %s: %s. FERRY_CACHE_DIR chooses another folder.",
                 cache->path, os_file_reason(error).text);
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

bool cache_read(disk_cache *cache, const cache_key *key, text *contents)
{
    os_folder folder;
    if (!open_folder(cache, &folder))
        return false;
    os_file_contents file;
    const os_file_error error = os_folder_read(folder, name_of(key).name, cache->limit, &file);
    os_folder_close(folder);

    byte_span inside = {0};
    const bool is_sound = !error && cache_entry_parse((byte_span){file.bytes, file.count}, &key->hash, &inside);
    if (is_sound)
        text_add_bytes(contents, inside.bytes, inside.count);
    else if (error != OS_FILE_MISSING)
        log_line(FERRY_LOG_INFO, "passed over %s/%s: %s", cache->path, name_of(key).name,
                 error             ? os_file_reason(error).text
                 : is_newer(&file) ? "a newer Ferry wrote it"
                                   : "it is damaged");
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
    cache_section section;
    const char *kept;
    listed_entry *entries;
    size_t count;
    size_t charge;
} listing;

static void list_entry(const os_folder_item *item, void *context)
{
    listing *found = context;
    cache_section section;
    bool is_unfinished;
    if (!cache_recognise(item->name, &section, &is_unfinished))
        return;
    if (is_unfinished && item->age > CACHE_ORPHAN_SECONDS)
        os_folder_remove(found->folder, item->name);
    if (is_unfinished || section != found->section)
        return;
    const size_t charge = larger(item->bytes, CACHE_LEAST_CHARGE);
    found->charge = capped_sum(found->charge, charge);
    listed_entry *entry = strcmp(item->name, found->kept) != 0 ? ARRAY_ADD(found->entries, found->count) : NULL;
    if (entry) {
        *entry = (listed_entry){.charge = charge, .age = item->age};
        memcpy(entry->file.name, item->name, strlen(item->name));
    }
}

static int oldest_first(const void *a, const void *b)
{
    const double first = ((const listed_entry *)a)->age;
    const double second = ((const listed_entry *)b)->age;
    return (first < second) - (first > second);
}

static bool holds_newer_entry(os_folder folder, const char *name)
{
    os_file_contents file;
    const bool newer = !os_folder_read(folder, name, CACHE_BYTES, &file) && is_newer(&file);
    free(file.bytes);
    return newer;
}

static void trim(os_folder folder, cache_section section, size_t limit, const char *kept)
{
    listing found = {.folder = folder, .section = section, .kept = kept};
    os_folder_list(folder, list_entry, &found);
    if (found.count > 0 && found.charge > limit)
        qsort(found.entries, found.count, sizeof *found.entries, oldest_first);
    for (size_t i = 0; i < found.count && found.charge > limit; i++) {
        if (!holds_newer_entry(folder, found.entries[i].file.name))
            os_folder_remove(folder, found.entries[i].file.name);
        found.charge -= found.entries[i].charge;
    }
    free(found.entries);
}

static bool replace(disk_cache *cache, os_folder folder, const char *name, const text *entry)
{
    if (holds_newer_entry(folder, name)) {
        log_line(FERRY_LOG_WARN, "left %s/%s as it is: a newer Ferry wrote it", cache->path, name);
        return false;
    }
    const os_file_error error = os_folder_replace(folder, name, entry->characters, entry->length);
    if (error)
        warn_once(cache, error);
    return !error;
}

bool cache_write(disk_cache *cache, const cache_key *key, byte_span contents)
{
    text entry = {0};
    cache_entry_format(&entry, &key->hash, contents);
    os_folder folder;
    bool is_written = false;
    if (!entry.failed && entry.length <= cache->limit && open_folder(cache, &folder)) {
        const entry_name file = name_of(key);
        is_written = replace(cache, folder, file.name, &entry);
        trim(folder, key->section, cache->limit, file.name);
        os_folder_close(folder);
    }
    text_free(&entry);
    return is_written;
}

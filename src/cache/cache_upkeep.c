/* Counting and clearing the disk cache, with no device. */
#include "base/error.h"
#include "cache/cache.h"
#include "os/files.h"
#include "os/process.h"

#include <ferry/remember.h>

#include <stdlib.h>

typedef struct {
    os_folder folder;
    const ferry_cache_clear_options *asked;
    ferry_cache_info *info;
} survey;

static void visit(const os_folder_item *item, void *context)
{
    const survey *state = context;
    cache_section section;
    bool is_unfinished;
    if (!cache_recognise(item->name, &section, &is_unfinished))
        return;
    const bool is_value = section == SECTION_VALUES;
    if (is_value ? state->asked->values : state->asked->programs) {
        /* A young one has a writer, whose rename would fail. */
        if (!is_unfinished || item->age > CACHE_ORPHAN_SECONDS)
            os_folder_remove(state->folder, item->name);
    } else if (!is_unfinished) {
        *(is_value ? &state->info->value_count : &state->info->program_count) += 1;
        *(is_value ? &state->info->value_bytes : &state->info->program_bytes) += item->bytes;
    }
}

/* Opening the folder would make it. */
static bool is_missing(const char *path)
{
    text inside = {0};
    text_format(&inside, "%s/.", path);
    os_file_contents nothing = {0};
    const bool missing = !inside.failed && os_read_file(inside.characters, 0, &nothing) == OS_FILE_MISSING;
    free(nothing.bytes);
    text_free(&inside);
    return missing;
}

static ferry_status walk(const ferry_cache_clear_options *asked, ferry_cache_info *info)
{
    if (!info->path || is_missing(info->path))
        return FERRY_OK;
    survey state = {.asked = asked, .info = info};
    os_file_error error = os_folder_open_private(info->path, &state.folder);
    if (error)
        return error_set(FERRY_ERR_IO, "cannot use %s as the cache: %s. FERRY_CACHE_DIR chooses another folder.",
                         info->path, os_file_reason(error).text);
    if (asked->programs || asked->values)
        error = os_folder_check_writable(state.folder);
    if (!error)
        os_folder_list(state.folder, visit, &state);
    os_folder_close(state.folder);
    return error ? error_set(FERRY_ERR_IO, "cannot clear %s: %s", info->path, os_file_reason(error).text) : FERRY_OK;
}

static ferry_status fill(const ferry_cache_clear_options *asked, ferry_cache_info *info)
{
    disk_cache cache;
    const bool is_given = asked->cache_dir && *asked->cache_dir;
    const ferry_status status = cache_open(&cache, is_given ? asked->cache_dir : os_variable("FERRY_CACHE_DIR"));
    *info = (ferry_cache_info){.path = cache.path, .limit_bytes = cache.limit};
    return status == FERRY_OK ? walk(asked, info) : status;
}

ferry_status ferry_cache_clear_at(ferry_site site, const ferry_cache_clear_options *options)
{
    ferry_cache_clear_options asked;
    if (ferry_read_options_at(site, &asked, sizeof asked, options) != FERRY_OK)
        return ferry_last_status();
    ferry_cache_info left;
    const ferry_status status = fill(&asked, &left);
    free((char *)left.path);
    return status == FERRY_OK ? FERRY_OK : error_locate(site);
}

ferry_cache_info *ferry_cache_survey_at(ferry_site site, const char *cache_dir)
{
    const ferry_cache_clear_options asked = {.cache_dir = cache_dir};
    ferry_cache_info *info = malloc(sizeof *info);
    if ((info ? fill(&asked, info) : error_out_of_host_memory()) == FERRY_OK)
        return info;
    ferry_cache_info_release(info);
    error_locate(site);
    return NULL;
}

void ferry_cache_info_release(ferry_cache_info *info)
{
    if (info)
        free((char *)info->path);
    free(info);
}

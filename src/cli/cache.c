/* ferry cache */
#include "command.h"
#include "quote.h"

#include <string.h>

static void print_for_people(const ferry_cache_info *cache)
{
    if (!cache->path) {
        puts("The cache is off. FERRY_CACHE_DIR chooses a folder for it.");
        return;
    }
    printf("%s\n", cache->path);
    printf("    compiled programs: %zu, in %s of at most %s\n", cache->program_count,
           byte_count(cache->program_bytes).text, byte_count(cache->limit_bytes).text);
    printf("    tuning results and measurements: %zu, in %s\n", cache->value_count,
           byte_count(cache->value_bytes).text);
}

static void print_json(const ferry_cache_info *cache)
{
    fputs("{\"path\": ", stdout);
    if (cache->path)
        print_json_string(cache->path);
    else
        fputs("null", stdout);
    printf(", \"program_count\": %zu, \"program_bytes\": %zu, \"value_count\": %zu, \"value_bytes\": %zu, "
           "\"limit_bytes\": %zu}\n",
           cache->program_count, cache->program_bytes, cache->value_count, cache->value_bytes, cache->limit_bytes);
}

static ferry_status show_or_clear(int argc, char **argv)
{
    const char *action = NULL;
    bool all = false;
    bool as_json = false;
    const command_option options[] = {{"all", .flag = &all}, {"json", .flag = &as_json}, {.value = &action}};
    if (command_line_read(argc, argv, options, COUNT_OF(options)) != FERRY_OK)
        return ferry_last_status();
    const bool clears = action && strcmp(action, "clear") == 0;
    if (action && !clears)
        return usage_failure("unexpected argument '%s'. The only action is clear", action);
    if (all && !clears)
        return usage_failure("--all goes with clear");

    if (clears && ferry_cache_clear(.programs = true, .values = all) != FERRY_OK)
        return ferry_last_status();
    ferry_cache_info *cache = ferry_cache_survey(NULL);
    if (!cache)
        return ferry_last_status();
    (as_json ? print_json : print_for_people)(cache);
    if (clears && !as_json && cache->value_count > 0)
        puts("'ferry cache clear --all' removes those too.");
    ferry_cache_info_release(cache);
    return FERRY_OK;
}

const command cache_command = {
    .name = "cache",
    .summary = "show or clear the disk cache",
    .synopsis = "[clear [--all]] [--json]",
    .help = "Shows the cache's folder, which FERRY_CACHE_DIR chooses, and what it holds. 'clear' first removes the\n"
            "compiled programs. Other files in the folder, and the folder itself, stay.\n"
            "\n"
            "  --all    also remove tuning results, measurements and what libraries remembered\n"
            "  --json   print one JSON object\n",
    .run = show_or_clear,
};

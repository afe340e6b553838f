/* A hash table of the library's programs, keyed by their source and options. Entries are only ever added, so a look-up
 * takes no lock. */
#include "algorithms/programs.h"

#include "base/error.h"
#include "base/origin.h"
#include "base/text.h"
#include "source/embedded.h"

#include <stdlib.h>
#include <string.h>

struct program_entry {
    program_entry *next;
    uint64_t hash;
    program_recipe recipe; /* points into `words` */
    ferry_program *_Atomic program;
    char *_Atomic results[SELF_TEST_PATHS];
    char words[];
};

/* Eight bytes a step, since every call of an algorithm pays for this. */
static uint64_t hash_text(uint64_t hash, const char *words)
{
    const size_t length = strlen(words);
    for (size_t i = 0; i + sizeof hash <= length; i += sizeof hash) {
        uint64_t word;
        memcpy(&word, words + i, sizeof word);
        hash = (hash << 7 | hash >> 57) + word;
    }
    hash = (hash + length) * 0x9E3779B97F4A7C15U;
    return hash ^ hash >> 32;
}

static program_entry *find(program_entry *entry, const program_recipe *wanted, uint64_t hash)
{
    for (; entry; entry = entry->next) {
        const program_recipe *own = &entry->recipe;
        if (entry->hash == hash && strcmp(own->file, wanted->file) == 0 && strcmp(own->options, wanted->options) == 0 &&
            strcmp(own->header, wanted->header) == 0 && strcmp(own->macros, wanted->macros) == 0)
            break;
    }
    return entry;
}

static const char *keep(char **room, const char *words)
{
    const size_t bytes = strlen(words) + 1;
    const char *kept = memcpy(*room, words, bytes);
    *room += bytes;
    return kept;
}

static program_entry *create(const program_recipe *recipe, uint64_t hash)
{
    const size_t bytes =
        strlen(recipe->file) + strlen(recipe->options) + strlen(recipe->header) + strlen(recipe->macros);
    program_entry *entry = calloc(1, sizeof *entry + bytes + 4);
    if (!entry) {
        error_out_of_host_memory();
        return NULL;
    }
    char *room = entry->words;
    entry->hash = hash;
    entry->recipe.file = keep(&room, recipe->file);
    entry->recipe.options = keep(&room, recipe->options);
    entry->recipe.header = keep(&room, recipe->header);
    entry->recipe.macros = keep(&room, recipe->macros);
    return entry;
}

program_entry *programs_find(library *state, const program_recipe *recipe)
{
    const uint64_t hash = hash_text(hash_text(0, recipe->options), recipe->header);
    program_entry *_Atomic *bucket = &state->programs[hash % LIBRARY_BUCKETS];
    program_entry *head = atomic_load(bucket);
    program_entry *known = find(head, recipe, hash);
    program_entry *added = known ? NULL : create(recipe, hash);
    while (added && !known) {
        added->next = head;
        if (atomic_compare_exchange_strong(bucket, &head, added))
            return added;
        known = find(head, recipe, hash);
    }
    free(added);
    return known;
}

const program_recipe *programs_recipe(const program_entry *entry)
{
    return &entry->recipe;
}

/* A definition on the command line would be visible to the caller's expressions, so each becomes a line after them.
 * No expression may use a name that starts with FERRY_. */
static void split_options(const char *all, text *definitions, text *others)
{
    for (size_t length; *(all += strspn(all, " ")); all += length) {
        length = strcspn(all, " ");
        const size_t name_end = strcspn(all, " =");
        if (strncmp(all, "-D", 2) != 0 || strncmp(all, "-DFERRY_", 8) == 0)
            text_format(others, "%.*s ", (int)length, all);
        else if (name_end == length)
            text_format(definitions, "#define %.*s 1\n", (int)length - 2, all + 2);
        else
            text_format(definitions, "#define %.*s %.*s\n", (int)name_end - 2, all + 2, (int)(length - name_end - 1),
                        all + name_end + 1);
    }
}

static ferry_program *compile(const job *work, const program_recipe *recipe, bool only_header)
{
    text code = {0};
    text options = {0};
    /* Intel's runtime has two versions of rsqrt, and picks one by the shape of the loop, so fusion would change the
     * last bit. */
    if (work->info->kind == FERRY_CPU && strstr(recipe->header, "rsqrt"))
        text_add(&code, "#undef rsqrt\n#define rsqrt(x) (1 / sqrt(x))\n");
    text_add(&code, recipe->header);
    split_options(only_header ? "-w" : recipe->options, &code, &options);
    /* Without the macro, each launch would copy a host array that is not aligned for the kernels' widest vectors. */
    if (!only_header)
        text_format(&code, "%s#define FERRY_TESTS_ALIGNMENT_\n#include <ferry/kernels/%s>\n", recipe->macros,
                    recipe->file);
    const ferry_build_options build = {
        .struct_size = sizeof build, .text = text_view(&code), .name = recipe->file, .options = text_view(&options)};
    ferry_program *program = NULL;
    if (code.failed || options.failed)
        error_out_of_host_memory();
    else if (work->sandbox || only_header)
        WITH_ORIGIN (ORIGIN_UNSEEN, work->name)
            program = ferry_build_at(FERRY_NOWHERE, work->library->device, &build);
    else
        program = ferry_build_at(FERRY_NOWHERE, work->library->device, &build);
    text_free(&code);
    text_free(&options);
    return program;
}

ferry_program *programs_build(const job *work, program_entry *entry)
{
    ferry_program *known = atomic_load(&entry->program);
    if (known)
        return known;
    /* No lock is held over a compile. Threads that race each build, and the first to finish wins. */
    ferry_program *built = compile(work, &entry->recipe, false);
    if (!built || atomic_compare_exchange_strong(&entry->program, &known, built))
        return built;
    ferry_program_release(built);
    return known;
}

ferry_status programs_check_header(const job *work, const program_entry *entry)
{
    ferry_program *program = compile(work, &entry->recipe, true);
    const ferry_status status = program ? FERRY_OK : ferry_last_status();
    ferry_program_release(program);
    return status;
}

/* The number is the format's version. The digest makes a release with other kernels test them again. */
static text name_of_result(const program_entry *entry, unsigned path)
{
    const program_recipe *recipe = &entry->recipe;
    text name = {0};
    text_format(&name, "ferry proof 1 %s %u %s %s\n%s%s", embedded_files_digest, path, recipe->file, recipe->options,
                recipe->header, recipe->macros);
    return name;
}

static bool publish(program_entry *entry, unsigned path, const char *result)
{
    char *none = NULL;
    char *copy = strdup(result);
    if (atomic_compare_exchange_strong(&entry->results[path], &none, copy))
        return true;
    free(copy);
    return false;
}

const char *programs_test_result(library *state, program_entry *entry, unsigned path)
{
    const char *known = atomic_load(&entry->results[path]);
    if (known)
        return known;
    char result[TEST_RESULT_BYTES] = "";
    size_t length = 0;
    text name = name_of_result(entry, path);
    if (!name.failed)
        ferry_recall_at(FERRY_NOWHERE, state->device, text_view(&name), result, sizeof result - 1, &length);
    text_free(&name);
    if (*result)
        publish(entry, path, result);
    return atomic_load(&entry->results[path]);
}

void programs_record(library *state, program_entry *entry, unsigned path, const char *result)
{
    if (!publish(entry, path, result) || !ferry_can_remember(state->device))
        return;
    text name = name_of_result(entry, path);
    if (!name.failed)
        ferry_remember_at(FERRY_NOWHERE, state->device, text_view(&name), result, strlen(result));
    text_free(&name);
}

void programs_record_unbuilt(library *state, program_entry *entry)
{
    for (unsigned path = 0; path < SELF_TEST_PATHS; path++)
        programs_record(state, entry, path, "does not compile");
}

void programs_release_all(library *state)
{
    for (size_t i = 0; i < LIBRARY_BUCKETS; i++) {
        for (program_entry *entry = state->programs[i], *next; entry; entry = next) {
            next = entry->next;
            ferry_program_release(entry->program);
            for (unsigned path = 0; path < SELF_TEST_PATHS; path++)
                free(entry->results[path]);
            free(entry);
        }
    }
}

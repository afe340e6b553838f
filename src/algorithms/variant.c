#include "algorithms/variant.h"

#include "base/text.h"

#include <stdlib.h>
#include <string.h>

typedef struct built_variant {
    struct built_variant *next;
    ferry_program *program;
    uint64_t hash;
    const char *options, *header, *macros; /* all point into `file` */
    char file[];
} built_variant;

static void add(variant *source, const char *words)
{
    const size_t length = strlen(words);
    if (source->length + length < sizeof source->options)
        memcpy(source->options + source->length, words, length + 1);
    source->length += length;
}

variant variant_of(const job *work, const char *file)
{
    variant source = {.file = file};
    add(&source, "-w "); /* some drivers print on standard error that there were warnings */
    if (work->family == FERRY_FAMILY_FAST) {
        add(&source, "-DFAMILY_FAST ");
        add(&source, work->library->warp_options);
    } else {
        add(&source, work->family == FERRY_FAMILY_CPU ? "-DFAMILY_CPU" : "-DFAMILY_PORTABLE");
    }
    return source;
}

void variant_add_option(variant *source, const char *option)
{
    add(source, " ");
    add(source, option);
}

void variant_define(variant *source, const char *name, const char *value)
{
    add(source, " -D");
    add(source, name);
    add(source, "=");
    add(source, value);
}

void variant_define_number(variant *source, const char *name, size_t value)
{
    char digits[24] = {0};
    char *first = &digits[sizeof digits - 1];
    do
        *--first = (char)('0' + value % 10);
    while ((value /= 10) > 0);
    variant_define(source, name, first);
}

static const char *header_of(const variant *source)
{
    return source->header ? source->header : "";
}

static const char *macros_of(const variant *source)
{
    return source->macros ? source->macros : "";
}

/* Eight bytes a step, since every call of an algorithm pays for this. */
static uint64_t hash_text(uint64_t hash, const char *words)
{
    const size_t length = strlen(words);
    for (size_t i = 0; i + sizeof hash <= length; i += sizeof hash) {
        uint64_t word;
        memcpy(&word, words + i, sizeof word);
        hash = (hash ^ word) * 0x9E3779B97F4A7C15U;
        hash ^= hash >> 32;
    }
    return hash + length;
}

static ferry_program *find(const built_variant *entry, const variant *source, uint64_t hash)
{
    for (; entry; entry = entry->next) {
        if (entry->hash == hash && strcmp(entry->file, source->file) == 0 &&
            strcmp(entry->options, source->options) == 0 && strcmp(entry->header, header_of(source)) == 0 &&
            strcmp(entry->macros, macros_of(source)) == 0)
            return entry->program;
    }
    return NULL;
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

static ferry_program *build(const job *work, const variant *source)
{
    text code = {0};
    text options = {0};
    text_add(&code, header_of(source));
    split_options(source->options, &code, &options);
    /* Without the macro, each launch would copy a host array that is not aligned for the kernels' widest vectors. */
    text_format(&code, "%s#define FERRY_TESTS_ALIGNMENT_\n#include <ferry/kernels/%s>\n", macros_of(source),
                source->file);
    ferry_program *program = NULL;
    if (code.failed || options.failed)
        ferry_set_error_at(work->site, FERRY_ERR_OUT_OF_MEMORY, "the host is out of memory");
    else
        program = ferry_build_at(work->site, work->device,
                                 FERRY_OPTIONS(ferry_build_options, .text = text_view(&code), .name = source->file,
                                               .options = text_view(&options)));
    text_free(&code);
    text_free(&options);
    return program;
}

static built_variant *compile(const job *work, const variant *source)
{
    const char *header = header_of(source);
    const char *macros = macros_of(source);
    built_variant *entry =
        malloc(sizeof *entry + strlen(source->file) + source->length + strlen(header) + strlen(macros) + 4);
    if (!entry) {
        ferry_set_error_at(work->site, FERRY_ERR_OUT_OF_MEMORY, "the host is out of memory");
        return NULL;
    }
    char *options = stpcpy(entry->file, source->file) + 1;
    char *header_copy = stpcpy(options, source->options) + 1;
    char *macros_copy = stpcpy(header_copy, header) + 1;
    memcpy(macros_copy, macros, strlen(macros) + 1);
    entry->options = options;
    entry->header = header_copy;
    entry->macros = macros_copy;

    entry->program = build(work, source);
    if (entry->program)
        return entry;
    free(entry);
    return NULL;
}

ferry_program *variant_try_build(const job *work, const variant *source)
{
    if (source->length >= sizeof source->options) {
        ferry_set_error_at(work->site, FERRY_ERR_LIMIT, "%s: its build options are too long", work->name);
        return NULL;
    }
    const uint64_t hash = hash_text(hash_text(hash_text(0, source->file), source->options), header_of(source));
    built_variant *_Atomic *bucket = &work->library->variants[hash % LIBRARY_BUCKETS];
    built_variant *head = atomic_load(bucket);
    ferry_program *known = find(head, source, hash);
    if (known)
        return known;

    /* No lock is held over a compile. Threads that race each build, and the first to finish wins. */
    built_variant *entry = compile(work, source);
    if (!entry)
        return NULL;
    entry->hash = hash;
    do {
        entry->next = head;
        if (atomic_compare_exchange_strong(bucket, &head, entry))
            return entry->program;
    } while (!(known = find(head, source, hash)));
    ferry_program_release(entry->program);
    free(entry);
    return known;
}

ferry_program *variant_build(job *work, const variant *source)
{
    if (!job_ok(work))
        return NULL;
    ferry_program *program = variant_try_build(work, source);
    if (!program)
        job_take(work, ferry_last_status());
    return program;
}

void variant_release_all(library *state)
{
    for (size_t i = 0; i < LIBRARY_BUCKETS; i++) {
        for (built_variant *entry = state->variants[i], *next; entry; entry = next) {
            next = entry->next;
            ferry_program_release(entry->program);
            free(entry);
        }
    }
}

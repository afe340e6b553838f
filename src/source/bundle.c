#include "source/bundle.h"

#include "base/array.h"
#include "base/error.h"
#include "source/spirv_module.h"

static const char magic[] = "ferry bundle";

ferry_status bundle_add_file(bundle *packed, const char *name, byte_span contents, size_t original)
{
    bundled_file *file = ARRAY_ADD(packed->files, packed->file_count);
    if (file)
        *file = (bundled_file){strdup(name), contents, original};
    return file && file->name ? FERRY_OK : error_out_of_host_memory();
}

const include_link *bundle_find_link(const bundle *packed, size_t from, const char *spelling)
{
    for (size_t i = 0; i < packed->link_count; i++) {
        if (packed->links[i].from == from && strcmp(packed->links[i].spelling, spelling) == 0)
            return &packed->links[i];
    }
    return NULL;
}

ferry_status bundle_add_link(bundle *packed, size_t from, const char *spelling, size_t to)
{
    if (bundle_find_link(packed, from, spelling))
        return FERRY_OK;
    char *copy = strdup(spelling);
    include_link *link = copy ? ARRAY_ADD(packed->links, packed->link_count) : NULL;
    if (!link) {
        free(copy);
        return error_out_of_host_memory();
    }
    *link = (include_link){from, copy, to};
    return FERRY_OK;
}

void bundle_format(const bundle *packed, text *bytes)
{
    record_add_string(bytes, magic);
    record_add_number(bytes, BUNDLE_FORMAT);
    record_add_bytes(bytes, packed->macros);
    record_add_bytes(bytes, packed->others);
    record_add_number(bytes, packed->file_count);
    for (size_t i = 0; i < packed->file_count; i++) {
        record_add_string(bytes, packed->files[i].name);
        record_add_bytes(bytes, packed->files[i].contents);
        record_add_number(bytes, packed->files[i].original);
    }
    record_add_number(bytes, packed->link_count);
    for (size_t i = 0; i < packed->link_count; i++) {
        record_add_number(bytes, packed->links[i].from);
        record_add_string(bytes, packed->links[i].spelling);
        record_add_number(bytes, packed->links[i].to);
    }
}

static ferry_status parse_files(record_reader *from, bundle *packed)
{
    for (size_t left = record_number(from, SIZE_MAX); left > 0 && !from->failed; left--) {
        bundled_file *file = ARRAY_ADD(packed->files, packed->file_count);
        if (!file)
            return error_out_of_host_memory();
        file->name = record_string(from);
        file->contents = record_bytes(from);
        file->original = record_number(from, packed->file_count - 1);
    }
    from->failed = from->failed || packed->file_count == 0;
    return FERRY_OK;
}

static ferry_status parse_links(record_reader *from, bundle *packed)
{
    for (size_t left = record_number(from, SIZE_MAX); left > 0 && !from->failed; left--) {
        include_link *link = ARRAY_ADD(packed->links, packed->link_count);
        if (!link)
            return error_out_of_host_memory();
        link->from = record_number(from, packed->file_count - 1);
        link->spelling = record_string(from);
        link->to = record_number(from, packed->file_count - 1);
    }
    return FERRY_OK;
}

ferry_status bundle_parse(bundle *packed, byte_span bytes)
{
    *packed = (bundle){.macros = {"", 0}, .others = {"", 0}};
    if (spirv_is_module(bytes))
        return bundle_add_file(packed, "<SPIR-V>", bytes, 0);
    record_reader from = {.rest = bytes};
    const byte_span start = record_bytes(&from);
    if (start.count != strlen(magic) || memcmp(start.bytes, magic, start.count) != 0)
        return error_set(FERRY_ERR_INVALID,
                         "the %zu bytes of .binary are neither SPIR-V nor from `ferry embed`. Give the whole array's "
                         "size in .binary_bytes, and OpenCL C in .text.",
                         bytes.count);
    const size_t format = record_number(&from, UINT16_MAX);
    if (format > BUNDLE_FORMAT)
        return error_set(FERRY_ERR_UNSUPPORTED,
                         "a newer `ferry embed` made .binary: its format is version %zu, and Ferry %s reads up to %d. "
                         "Use a newer library, or embed with this one's command.",
                         format, ferry_version(), BUNDLE_FORMAT);
    packed->macros = record_bytes(&from);
    packed->others = record_bytes(&from);
    if (parse_files(&from, packed) != FERRY_OK || parse_links(&from, packed) != FERRY_OK)
        return ferry_last_status();
    if (from.failed || from.rest.count > 0 || format == 0)
        return error_set(FERRY_ERR_INVALID,
                         "the %zu bytes of .binary are damaged, or .binary_bytes is not their number", bytes.count);
    return FERRY_OK;
}

static void put_in_front(byte_span front, text *words)
{
    text both = {0};
    text_add_bytes(&both, front.bytes, front.count);
    text_add(&both, text_view(words));
    text_free(words);
    *words = both;
}

ferry_status bundle_add_options(const bundle *packed, compiler_options *options)
{
    put_in_front(packed->macros, &options->macros);
    put_in_front(packed->others, &options->others);
    return options->macros.failed || options->others.failed ? error_out_of_host_memory() : FERRY_OK;
}

void bundle_free(bundle *packed)
{
    for (size_t i = 0; i < packed->file_count; i++)
        free(packed->files[i].name);
    for (size_t i = 0; i < packed->link_count; i++)
        free(packed->links[i].spelling);
    free(packed->files);
    free(packed->links);
    *packed = (bundle){0};
}

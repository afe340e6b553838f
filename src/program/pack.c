/* Making a bundle from files on disk. */
#include "signature/spirv_signature.h"
#include "source/source.h"

#include <stdlib.h>
#include <string.h>

typedef struct {
    ferry_bundle shown;
    text bytes;
    text log;
    char **paths;
} made_bundle;

/* Ferry's own headers stay out: they must be those of the library that builds the program. */
static ferry_status gather(const source_files *set, const program_source *source, size_t *places, bundle *packed)
{
    ferry_status status = FERRY_OK;
    for (size_t i = 0; i < set->count && status == FERRY_OK; i++) {
        const source_file *file = set->files[i];
        if (file->place != FILE_ON_DISK)
            continue;
        places[i] = packed->file_count;
        const byte_span contents = {file->characters, file->spirv_bytes ? file->spirv_bytes : strlen(file->characters)};
        status = bundle_add_file(packed, source->names[i], contents, places[file->original->number]);
    }
    for (size_t i = 0; i < set->followed->link_count && status == FERRY_OK; i++) {
        const include_link *link = &set->followed->links[i];
        status = bundle_add_link(packed, places[link->from], link->spelling, places[link->to]);
    }
    return status;
}

static ferry_status take_paths(made_bundle *made, bundle *packed)
{
    made->paths = (char **)calloc(packed->file_count + 1, sizeof *made->paths);
    if (!made->paths)
        return error_out_of_host_memory();
    for (size_t i = 0; i < packed->file_count; i++) {
        made->paths[i] = packed->files[i].name;
        packed->files[i].name = NULL;
    }
    made->shown = (ferry_bundle){.binary = made->bytes.characters,
                                 .binary_bytes = made->bytes.length,
                                 .paths = (const char *const *)made->paths,
                                 .path_count = packed->file_count,
                                 .log = text_view(&made->log)};
    return FERRY_OK;
}

static ferry_status pack(made_bundle *made, const source_files *set, const program_source *source)
{
    const compiler_options *options = set->options;
    bundle packed = {.macros = {text_view(&options->macros), options->macros.length},
                     .others = {text_view(&options->others), options->others.length}};
    size_t *places = calloc(set->count, sizeof *places);
    ferry_status status = places ? gather(set, source, places, &packed) : error_out_of_host_memory();
    if (status == FERRY_OK) {
        bundle_format(&packed, &made->bytes);
        for (size_t i = 0; i < source->fault_count; i++) {
            error_raise(source->faults[i]);
            text_format(&made->log, "%s\n", ferry_last_error());
        }
        status = made->bytes.failed || made->log.failed ? error_out_of_host_memory() : take_paths(made, &packed);
    }
    free(places);
    bundle_free(&packed);
    return status;
}

/* What is wrong with it on every device is found now. */
static ferry_status check_spirv(const program_source *source)
{
    spirv_module module;
    signature_list signatures = {0};
    ferry_status status = spirv_module_read(&module, (byte_span){source->code.characters, source->code.length});
    if (status == FERRY_OK)
        status = spirv_read_signatures(&module, &signatures);
    signatures_free(&signatures);
    spirv_module_free(&module);
    return status == FERRY_OK ? FERRY_OK : error_prefix("%s: ", source->names[0]);
}

static ferry_status read_and_pack(made_bundle *made, const char *path, const char *option_line)
{
    const ferry_build_options request = {.path = path};
    compiler_options options;
    bundle followed = {0};
    source_files set = {.request = &request, .options = &options, .followed = &followed};
    program_source source = {0};
    ferry_status status = options_read(&options, option_line);
    if (status == FERRY_OK)
        status = source_assemble_from(&source, &set);
    if (status == FERRY_OK && source.is_spirv)
        status = check_spirv(&source);
    if (status == FERRY_OK)
        status = pack(made, &set, &source);
    source_free(&source);
    source_files_free(&set);
    bundle_free(&followed);
    options_free(&options);
    return status;
}

ferry_bundle *ferry_bundle_create_at(ferry_site site, const char *path, const char *options)
{
    if (error_check_handle(site, path, "the path") != FERRY_OK)
        return NULL;
    failure *earlier = error_capture();
    made_bundle *made = calloc(1, sizeof *made);
    if ((made ? read_and_pack(made, path, options) : error_out_of_host_memory()) == FERRY_OK) {
        error_restore(earlier);
        return &made->shown;
    }
    failure_release(earlier);
    ferry_bundle_release((ferry_bundle *)made);
    error_locate(site);
    return NULL;
}

void ferry_bundle_release(ferry_bundle *packed)
{
    made_bundle *made = (made_bundle *)packed;
    if (!made)
        return;
    for (size_t i = 0; i < made->shown.path_count; i++)
        free(made->paths[i]);
    free((void *)made->paths);
    text_free(&made->bytes);
    text_free(&made->log);
    free(made);
}

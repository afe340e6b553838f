/* Making a bundle from files on disk. */
#include "signature/signature.h"
#include "source/source.h"

#include <stdlib.h>
#include <string.h>

enum {
    MAX_BRANCHES_TRIED = 512
};

typedef struct {
    ferry_bundle shown;
    text bytes;
    text log;
    char **paths;
} made_bundle;

/* Ferry's own headers stay out: they must be those of the library that builds the program. */
static ferry_status gather(const source_files *set, size_t *places, bundle *packed)
{
    ferry_status status = FERRY_OK;
    for (size_t i = 0; i < set->count && status == FERRY_OK; i++) {
        const source_file *file = set->files[i];
        if (file->place != FILE_ON_DISK)
            continue;
        places[i] = packed->file_count;
        const byte_span contents = {file->characters, file->is_spirv ? file->bytes : strlen(file->characters)};
        status = bundle_add_file(packed, file->name, contents, places[file->original->number]);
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
    const compiler_options *options = &set->options;
    bundle packed = {.macros = {text_view(&options->macros), options->macros.length},
                     .others = {text_view(&options->others), options->others.length}};
    size_t *places = calloc(set->count, sizeof *places);
    ferry_status status = places ? gather(set, places, &packed) : error_out_of_host_memory();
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

/* Which header a macro names may depend on the device, or on the options of a build. So the source is assembled again
 * for each condition that was guessed, with that one true, and the set keeps every file that it was asked for. */
static void follow_other_branches(source_files *set, predefined *known, unsigned *tries_left)
{
    size_t count = 0;
    symbol **guessed = predefined_take_guesses(known, &count);
    while (count > 0 && *tries_left > 0) {
        --*tries_left;
        guessed[--count]->note = ANSWER_YES;
        program_source other;
        known->failed = source_assemble(&other, set, known) == FERRY_ERR_OUT_OF_MEMORY || known->failed;
        source_free(&other);
        follow_other_branches(set, known, tries_left);
        guessed[count]->note = ANSWER_NO;
    }
    free((void *)guessed);
}

static ferry_status read_and_pack(made_bundle *made, const char *path, const char *options)
{
    const ferry_build_options request = {.path = path, .options = options};
    bundle followed = {0};
    source_files set;
    predefined known = {0};
    program_source source = {0};
    unsigned tries_left = MAX_BRANCHES_TRIED;
    ferry_status status = source_files_open(&set, &request);
    set.followed = &followed;
    if (status == FERRY_OK)
        status = source_assemble(&source, &set, &known);
    if (status == FERRY_OK && source.is_spirv)
        status = check_spirv(&source);
    if (status == FERRY_OK) {
        follow_other_branches(&set, &known, &tries_left);
        status = known.failed ? error_out_of_host_memory() : pack(made, &set, &source);
    }
    source_free(&source);
    predefined_free(&known);
    source_files_free(&set);
    bundle_free(&followed);
    return status;
}

ferry_bundle *ferry_bundle_create_at(ferry_site site, const char *path, const char *options)
{
    if (error_check_handle(site, path, "the path") != FERRY_OK)
        return NULL;
    failure *earlier = error_capture();
    made_bundle *made = calloc(1, sizeof *made);
    const ferry_status status = made ? read_and_pack(made, path, options) : error_out_of_host_memory();
    if (error_restore_if_ok(earlier, status) == FERRY_OK)
        return &made->shown;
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

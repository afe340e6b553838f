#include "source/source_files.h"

#include "base/array.h"
#include "base/error.h"
#include "os/paths.h"
#include "source/embedded.h"
#include "source/spirv_module.h"

static const char embedded_folder[] = "ferry/";

static ferry_status report_too_large(const char *name)
{
    return error_set(FERRY_ERR_LIMIT,
                     "%s takes the source over its limit of %s. Pass large tables as arguments, or split the program.",
                     name, byte_count(MAX_SOURCE_BYTES).text);
}

/* Only the main file may be. */
static bool is_spirv(const source_files *set, const char *bytes, size_t count)
{
    return set->count == 0 && spirv_is_module((byte_span){bytes, count});
}

static ferry_status check_contents(const source_files *set, const char *name, const char *bytes, size_t count)
{
    if (count > MAX_SOURCE_BYTES - set->bytes)
        return report_too_large(name);
    if (set->count == MAX_SOURCE_FILES)
        return error_set(FERRY_ERR_LIMIT, "%s takes the source over its limit of %d files", name, MAX_SOURCE_FILES);
    if (is_spirv(set, bytes, count))
        return FERRY_OK;
    if (text_starts_with(bytes, "\xFF\xFE") || text_starts_with(bytes, "\xFE\xFF"))
        return error_set(FERRY_ERR_BUILD, "%s is in UTF-16. Save it as UTF-8.", name);
    if (memchr(bytes, '\0', count))
        return error_set(FERRY_ERR_BUILD,
                         "%s is not OpenCL C text: it holds a zero byte, as binary and UTF-16 files do. Give the "
                         "source, saved as UTF-8.",
                         name);
    return FERRY_OK;
}

static char *uniform_copy(const char *bytes, size_t count)
{
    char *copy = malloc(count + 2);
    if (!copy)
        return NULL;
    size_t length = 0;
    for (size_t i = text_starts_with(bytes, "\xEF\xBB\xBF") ? 3 : 0; i < count; i++) {
        if (bytes[i] != '\r')
            copy[length++] = bytes[i];
        else if (bytes[i + 1] != '\n')
            copy[length++] = '\n';
    }
    if (length == 0 || copy[length - 1] != '\n')
        copy[length++] = '\n';
    copy[length] = '\0';
    return copy;
}

static char *exact_copy(const void *bytes, size_t count)
{
    char *copy = calloc(count + 1, 1);
    return copy ? memcpy(copy, bytes, count) : NULL;
}

static void free_file(source_file *file)
{
    if (file) {
        free(file->name);
        free(file->characters);
    }
    free(file);
}

/* A zero follows the last of `bytes`. */
static source_file *add_file(source_files *set, file_place place, const char *name, const char *bytes, size_t count)
{
    if (check_contents(set, name, bytes, count) != FERRY_OK)
        return NULL;
    const bool is_module = is_spirv(set, bytes, count);
    source_file *file = malloc(sizeof *file);
    if (file)
        *file = (source_file){.name = strdup(name),
                              .characters = is_module ? exact_copy(bytes, count) : uniform_copy(bytes, count),
                              .bytes = count,
                              .is_spirv = is_module,
                              .place = place,
                              .original = file,
                              .number = set->count};
    source_file **slot = file && file->name && file->characters ? ARRAY_ADD(set->files, set->count) : NULL;
    if (!slot) {
        free_file(file);
        error_out_of_host_memory();
        return NULL;
    }
    set->bytes += count;
    return *slot = file;
}

static source_file *add_string(source_files *set, file_place place, const char *name, const char *characters)
{
    return add_file(set, place, name, characters, strnlen(characters, (size_t)MAX_SOURCE_BYTES + 1));
}

static source_file *already_read(const source_files *set, file_place place, const char *name)
{
    for (size_t i = 0; i < set->count; i++) {
        if (set->files[i]->place == place && strcmp(set->files[i]->name, name) == 0)
            return set->files[i];
    }
    return NULL;
}

static void note_identity(const source_files *set, source_file *file, os_file_identity identity)
{
    file->identity = identity;
    for (size_t i = 0; i < file->number && file->original == file; i++) {
        source_file *other = set->files[i];
        if (other->place == file->place && other->identity.volume == identity.volume &&
            other->identity.number == identity.number)
            file->original = other;
    }
}

static ferry_status read_from_disk(source_files *set, const char *path, bool must_exist, source_file **found)
{
    *found = already_read(set, FILE_ON_DISK, path);
    if (*found)
        return FERRY_OK;
    os_file_contents contents;
    const os_file_error error = os_read_file(path, MAX_SOURCE_BYTES, &contents);
    if (!must_exist && (error == OS_FILE_MISSING || error == OS_FILE_IS_FOLDER))
        return FERRY_OK;
    if (error == OS_FILE_TOO_LARGE)
        return report_too_large(path);
    if (error == OS_FILE_NO_MEMORY)
        return error_out_of_host_memory();
    if (error)
        return error_set(FERRY_ERR_IO, "cannot read '%s': %s", path, os_file_reason(error).text);

    *found = add_file(set, FILE_ON_DISK, path, contents.bytes, contents.count);
    free(contents.bytes);
    if (!*found)
        return ferry_last_status();
    note_identity(set, *found, contents.identity);
    return FERRY_OK;
}

static ferry_status read_from_bundle(source_files *set, size_t index, const char *name, source_file **found)
{
    for (size_t i = 0; i < set->count; i++) {
        *found = set->files[i];
        if ((*found)->place == FILE_IN_BUNDLE && (*found)->place_in_bundle == index)
            return FERRY_OK;
    }
    *found = NULL;
    const bundled_file *stored = &set->packed.files[index];
    char *terminated = exact_copy(stored->contents.bytes, stored->contents.count);
    if (!terminated)
        return error_out_of_host_memory();
    *found = add_file(set, FILE_IN_BUNDLE, name ? name : stored->name, terminated, stored->contents.count);
    free(terminated);
    if (!*found)
        return ferry_last_status();
    (*found)->place_in_bundle = index;
    note_identity(set, *found, (os_file_identity){.number = stored->original});
    return FERRY_OK;
}

/* For names that no file system resolves: "a/./b/../c" becomes "a/c". */
static void simplify(char *name)
{
    char *end = name;
    for (const char *part = name; *part;) {
        const size_t length = strcspn(part, "/") + (strchr(part, '/') != NULL);
        const bool after_parent = end - name >= 3 && memcmp(end - 3, "../", 3) == 0;
        if (text_starts_with(part, "../") && end > name && !after_parent) {
            for (end--; end > name && end[-1] != '/';)
                end--;
        } else if (!text_starts_with(part, "./")) {
            memmove(end, part, length);
            end += length;
        }
        part += length;
    }
    *end = '\0';
}

static const char *text_in_memory(const source_files *set, file_place place, const char *given, const char *simple)
{
    if (place == FILE_IN_MEMORY) {
        for (size_t i = 0; i < set->request->header_count; i++) {
            const ferry_header *header = &set->request->headers[i];
            if (strcmp(header->name, given) == 0 || strcmp(header->name, simple) == 0)
                return header->text;
        }
    } else if (text_starts_with(simple, embedded_folder)) {
        return embedded_text(simple + strlen(embedded_folder));
    }
    return NULL;
}

static ferry_status read_from_memory(source_files *set, file_place place, const char *name, source_file **found)
{
    char *simple = strdup(name);
    if (!simple)
        return error_out_of_host_memory();
    simplify(simple);
    const char *characters = text_in_memory(set, place, name, simple);
    *found = characters ? already_read(set, place, simple) : NULL;
    if (characters && !*found)
        *found = add_string(set, place, simple, characters);
    free(simple);
    return characters && !*found ? ferry_last_status() : FERRY_OK;
}

typedef struct {
    source_files *set;
    const char *name;
    source_file *found;
    ferry_status status;
} search;

static bool ends_folder(char last)
{
    return last == '/' || (os_backslash_separates && (last == '\\' || last == ':'));
}

/* Does nothing once the search has found the file or failed. */
static void look_in(search *state, file_place place, const char *folder, size_t folder_length)
{
    if (state->found || state->status != FERRY_OK)
        return;
    text path = {0};
    if (folder_length > 0 && !os_path_is_rooted(state->name))
        text_format(&path, "%.*s%s", (int)folder_length, folder, ends_folder(folder[folder_length - 1]) ? "" : "/");
    text_add(&path, state->name);
    if (path.failed)
        state->status = error_out_of_host_memory();
    else if (place == FILE_ON_DISK)
        state->status = read_from_disk(state->set, path.characters, false, &state->found);
    else
        state->status = read_from_memory(state->set, place, path.characters, &state->found);
    text_free(&path);
}

static void look_in_bundle(search *state, const source_file *includer)
{
    if (state->found || state->status != FERRY_OK || includer->place != FILE_IN_BUNDLE)
        return;
    const include_link *link = bundle_find_link(&state->set->packed, includer->place_in_bundle, state->name);
    if (link)
        state->status = read_from_bundle(state->set, link->to, NULL, &state->found);
}

static size_t folder_length_of(const source_file *file)
{
    return file->place == FILE_GIVEN_AS_TEXT ? 0 : os_path_folder_length(file->name);
}

static file_place place_beside(const source_file *file)
{
    return file->place == FILE_GIVEN_AS_TEXT ? FILE_ON_DISK : file->place;
}

ferry_status source_files_find(source_files *set, const source_file *includer, const char *name, bool is_quoted,
                               source_file **found)
{
    search state = {.set = set, .name = name};
    if (includer->place == FILE_IN_MEMORY || includer->place == FILE_EMBEDDED)
        look_in(&state, includer->place, includer->name, folder_length_of(includer));
    look_in(&state, FILE_IN_MEMORY, "", 0);
    /* Ferry's kernels must not change with the folder that a program runs in. */
    if (!is_quoted)
        look_in(&state, FILE_EMBEDDED, "", 0);
    if (place_beside(includer) == FILE_ON_DISK)
        look_in(&state, FILE_ON_DISK, includer->name, folder_length_of(includer));
    look_in_bundle(&state, includer);
    for (size_t i = 0; i < set->options.folder_count; i++)
        look_in(&state, FILE_ON_DISK, set->options.folders[i], strlen(set->options.folders[i]));
    look_in(&state, FILE_EMBEDDED, "", 0);
    *found = state.found;
    if (set->followed && *found && (*found)->place == FILE_ON_DISK && includer->place == FILE_ON_DISK)
        return bundle_add_link(set->followed, includer->number, name, (*found)->number);
    return state.status;
}

ferry_status source_files_report_missing(const source_files *set, const source_file *includer, const char *name)
{
    text places = {0};
    if (includer->place == FILE_GIVEN_AS_TEXT)
        text_add(&places, "in the working directory");
    else if (includer->place == FILE_IN_BUNDLE)
        text_add(&places, "among the files that were embedded");
    else
        text_format(&places, "beside %s", includer->name);
    for (size_t i = 0; i < set->options.folder_count; i++)
        text_format(&places, ", nor in %s", set->options.folders[i]);
    if (text_starts_with(name, embedded_folder))
        text_add(&places, ", nor among Ferry's own headers");
    const ferry_status status =
        error_set(FERRY_ERR_BUILD, "cannot find '%s': it is not %s. Correct the name, or add its folder with -I.", name,
                  text_view(&places));
    text_free(&places);
    return status;
}

static ferry_status read_main_file(source_files *set)
{
    const ferry_build_options *request = set->request;
    source_file *file = NULL;
    if (request->text)
        return add_string(set, FILE_GIVEN_AS_TEXT, request->name ? request->name : "<text>", request->text)
                   ? FERRY_OK
                   : ferry_last_status();
    if (!request->binary)
        return read_from_disk(set, request->path, true, &file);
    const byte_span bytes = {request->binary, request->binary_bytes};
    if (bundle_parse(&set->packed, bytes) != FERRY_OK || bundle_add_options(&set->packed, &set->options) != FERRY_OK)
        return ferry_last_status();
    return read_from_bundle(set, 0, spirv_is_module(bytes) ? request->name : NULL, &file);
}

ferry_status source_files_open(source_files *set, const ferry_build_options *request)
{
    *set = (source_files){.request = request};
    if (options_read(&set->options, request->options) != FERRY_OK || read_main_file(set) != FERRY_OK)
        return ferry_last_status();
    if (set->files[MAIN_FILE]->is_spirv && set->options.macros.length > 0)
        return error_set(FERRY_ERR_INVALID, "%s is SPIR-V, so -D and -U come too late. Give them to its compiler.",
                         set->files[MAIN_FILE]->name);
    return add_string(set, FILE_GIVEN_AS_TEXT, "<options>", text_view(&set->options.macros)) ? FERRY_OK
                                                                                             : ferry_last_status();
}

void source_files_forget_includes(source_files *set)
{
    while (set->count > FILE_OF_OPTIONS + 1) {
        set->bytes -= set->files[--set->count]->bytes;
        free_file(set->files[set->count]);
    }
}

void source_files_free(source_files *set)
{
    for (size_t i = 0; i < set->count; i++)
        free_file(set->files[i]);
    free((void *)set->files);
    bundle_free(&set->packed);
    options_free(&set->options);
}

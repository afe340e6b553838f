#include "program/program.h"

#include "base/log.h"
#include "base/quarantine.h"
#include "os/clock.h"
#include "os/process.h"
#include "program/compiler.h"
#include "program/contents.h"
#include "source/source.h"
#include "stream/listener.h"

#include <stdlib.h>
#include <string.h>

struct program_set {
    os_mutex lock;
    list programs;
    disk_cache cache;
};

ferry_status programs_open(ferry_device *device)
{
    device->programs = calloc(1, sizeof *device->programs);
    if (!device->programs)
        return error_out_of_host_memory();
    os_mutex_init(&device->programs->lock);
    return cache_open(&device->programs->cache, device->settings.cache_dir);
}

disk_cache *programs_cache(const ferry_device *device)
{
    return &device->programs->cache;
}

static void destroy(ferry_program *program)
{
    for (instrumentation kind = 0; kind < INSTRUMENTATIONS; kind++)
        ferry_program_release(program->instrumented[kind].program);
    kernels_destroy(program);
    driver_release_program(program->with_offsets[0]);
    driver_release_program(program->with_offsets[1]);
    built_free(&program->plain);
    text_free(&program->code);
    spirv_module_free(&program->module);
    text_free(&program->tuned_options);
    os_mutex_destroy(&program->variants_lock);
    free((char *)program->compiler.options);
    free((char *)program->info.name);
    free((char *)program->info.log);
    program->is_released = true;
    quarantine_handle(program);
}

void programs_close(ferry_device *device)
{
    struct program_set *set = device->programs;
    if (!set)
        return;
    for (list_link *link = list_take_first(&set->programs); link; link = list_take_first(&set->programs))
        destroy(CONTAINER_OF(link, ferry_program, link));
    cache_close(&set->cache);
    os_mutex_destroy(&set->lock);
    free(set);
    device->programs = NULL;
}

void program_retain(ferry_program *program)
{
    atomic_fetch_add_explicit(&program->references, 1, memory_order_relaxed);
}

void program_release(ferry_program *program)
{
    if (atomic_fetch_sub(&program->references, 1) != 1)
        return;
    struct program_set *set = program->compiler.device->programs;
    os_lock(&set->lock);
    list_remove(&set->programs, &program->link);
    os_unlock(&set->lock);
    destroy(program);
}

static ferry_status check_request(const ferry_build_options *request)
{
    if (!request->path && !request->text && !request->binary)
        return error_set(FERRY_ERR_INVALID, "a build needs a source, and has neither a path, a text nor a binary");
    if ((request->path && request->text) || (request->binary && (request->path || request->text)))
        return error_set(FERRY_ERR_INVALID, "a build takes one source, and has both a %s and a %s",
                         request->path ? "path" : "text", request->binary ? "binary" : "text");
    if (request->header_count > 0 && !request->headers)
        return error_set(FERRY_ERR_INVALID, "header_count is %zu, but headers is NULL", request->header_count);
    for (size_t i = 0; i < request->header_count; i++) {
        if (!request->headers[i].name || !request->headers[i].text)
            return error_set(FERRY_ERR_INVALID, "headers[%zu].%s is NULL", i,
                             request->headers[i].name ? "text" : "name");
    }
    return FERRY_OK;
}

/* Makes the program's code from `code`, in which the tuned macros take the place of `old_bytes` of earlier ones. */
static ferry_status compose(ferry_program *program, const text *code, size_t old_bytes, const tuning_results *chosen,
                            size_t *added_lines)
{
    /* The first line of assembled code names it, and belongs to no file. */
    const size_t head = strcspn(code->characters, "\n") + 1;
    text_add_bytes(&program->code, code->characters, head);
    *added_lines = tuning_results_write_macros(chosen, &program->code);
    program->tuned_bytes = program->code.length - head;
    text_add(&program->code, code->characters + head + old_bytes);
    tuning_results_write_options(chosen, &program->tuned_options);
    program->info.tuned_options = text_view(&program->tuned_options);
    return program->code.failed || program->tuned_options.failed ? error_out_of_host_memory() : FERRY_OK;
}

static ferry_status build_module(ferry_program *program, byte_span bytes)
{
    program->info.tuned_options = "";
    ferry_status status = spirv_module_read(&program->module, bytes);
    if (status == FERRY_OK)
        status = build_spirv(&program->compiler, &program->module, &program->plain);
    if (status == FERRY_OK)
        status = kernels_create(program);
    if (status != FERRY_OK)
        return error_prefix("%s: ", program->info.name);
    program->offsets_are_settled = true; /* there is no source to rewrite */
    program->info.log = strdup("");      /* drivers only tell of their own progress */
    return program->info.log ? FERRY_OK : error_out_of_host_memory();
}

/* The message has a line of the assembled text. */
static ferry_status locate_limit(const program_source *source)
{
    text message = {0};
    build_log_translate(source, ferry_last_error(), &message);
    const ferry_status status =
        message.failed ? error_out_of_host_memory() : error_set(FERRY_ERR_LIMIT, "%s", text_view(&message));
    text_free(&message);
    return status;
}

static ferry_status build_text(ferry_program *program, program_source *source, const tuning_results *chosen)
{
    size_t added_lines = 0;
    ferry_status status = compose(program, &source->code, 0, chosen, &added_lines);
    for (size_t i = 0; i < source->span_count; i++)
        source->spans[i].first_line += added_lines;
    if (added_lines > 0)
        log_line(FERRY_LOG_INFO, "%s is tuned: %s", program->info.name, program->info.tuned_options);
    if (status == FERRY_OK)
        status = build_program(&program->compiler, text_view(&program->code), NULL, &program->plain);
    if (status == FERRY_ERR_BUILD)
        return build_log_report(source, text_view(&program->plain.log), &program->compiler.device->info);
    if (status != FERRY_OK)
        return status == FERRY_ERR_LIMIT ? locate_limit(source) : error_prefix("%s: ", program->info.name);

    text warnings = {0};
    text_add(&warnings, "");
    build_log_translate(source, text_view(&program->plain.log), &warnings);
    program->info.log = warnings.characters;
    status = warnings.failed ? error_out_of_host_memory() : kernels_create(program);
    return status == FERRY_OK ? kernels_prepare_offsets(program) : status;
}

static ferry_status build_source(ferry_program *program, program_source *source)
{
    program->info.name = strdup(source->names[0]);
    program->lines_that_name_headers = source->lines_that_name_headers;
    if (!program->info.name)
        return error_out_of_host_memory();
    const byte_span bytes = {source->code.characters, source->code.length};
    const digest module = source->is_spirv ? hash_of(bytes.bytes, bytes.count) : (digest){{0}};
    program->identity = tuning_results_identity(
        source->is_spirv ? hash_in_hex(&module).digits : text_view(&source->code), program->compiler.options);
    tuning_results chosen;
    tuning_results_recall(program->compiler.device, &program->identity, &chosen);
    const ferry_status status = source->is_spirv ? build_module(program, bytes) : build_text(program, source, &chosen);
    for (size_t i = 0; i < program->info.kernel_count; i++)
        program->kernels[i]->tuned = tuning_results_block(&chosen, program->kernels[i]->info.name);
    program->info.from_cache = program->plain.from_cache;
    return status;
}

/* A header that a macro names must be the right one before anything is compiled, so no guess will do for it. */
static ferry_status assemble(const compiler *with, source_files *files, program_source *source)
{
    predefined known = {0};
    ferry_status status = source_assemble(source, files, &known);
    for (unsigned round = 0; known.has_guessed; round++) {
        if (round == 0) { /* most sources never get here, so the cache is not read until now */
            predefined_drop_questions(&known);
            compiler_macros_recall(with, &known);
        } else if (round > MAX_ROUNDS_OF_QUESTIONS) {
            status = error_set(FERRY_ERR_LIMIT,
                               "the conditions before an #include that a macro names took over %d compiles to settle. "
                               "Write the header's name out.",
                               MAX_ROUNDS_OF_QUESTIONS);
            break;
        } else if ((status = compiler_macros_ask(with, &known)) != FERRY_OK) {
            break;
        }
        source_free(source);
        source_files_forget_includes(files);
        status = source_assemble(source, files, &known);
    }
    predefined_free(&known);
    return status;
}

static ferry_status build_request(ferry_program *program, const ferry_build_options *request)
{
    source_files files;
    program_source source = {0};
    ferry_status status = source_files_open(&files, request);
    if (status == FERRY_OK) {
        program->compiler.options = strdup(text_view(&files.options.others));
        status = program->compiler.options ? assemble(&program->compiler, &files, &source) : error_out_of_host_memory();
    }
    source_files_free(&files);
    if (status == FERRY_OK)
        status = build_source(program, &source);
    source_free(&source);
    return status;
}

static ferry_program *allocate(ferry_device *device)
{
    ferry_program *program = calloc_or_error(sizeof *program);
    if (!program)
        return NULL;
    program->compiler = (compiler){.device = device, .cache = programs_cache(device)};
    atomic_init(&program->references, 1);
    os_mutex_init(&program->variants_lock);
    return program;
}

/* Takes a program whose build has ended in `status`. NULL if that is a failure. */
static ferry_program *enlist(ferry_program *program, ferry_status status)
{
    if (status != FERRY_OK) {
        destroy(program);
        return NULL;
    }
    struct program_set *set = program->compiler.device->programs;
    os_lock(&set->lock);
    list_append(&set->programs, &program->link);
    os_unlock(&set->lock);
    return program;
}

static ferry_program *create(ferry_site site, ferry_device *device, const ferry_build_options *request)
{
    ferry_program *program = allocate(device);
    const double start = os_now();
    if (!program || !enlist(program, build_request(program, request)))
        return NULL;
    log_line(FERRY_LOG_INFO, "%s %s in %u ms", program->info.from_cache ? "loaded from the cache" : "compiled",
             program->info.name, (unsigned)(1e3 * (os_now() - start)));
    listeners_tell(device, .kind = ACTIVITY_BUILD, .start = start, .label = program->info.name, .site = site);
    return program;
}

static ferry_status build_varied(ferry_program *program, const ferry_program *base, const tuning_results *chosen)
{
    program->identity = base->identity;
    program->lines_that_name_headers = base->lines_that_name_headers;
    program->info.name = strdup(base->info.name);
    program->compiler.options = strdup(base->compiler.options);
    if (!program->info.name || !program->compiler.options)
        return error_out_of_host_memory();
    if (base->module.words)
        return build_module(program, (byte_span){base->module.words, base->module.word_count * sizeof(uint32_t)});
    size_t added_lines = 0;
    ferry_status status = compose(program, &base->code, base->tuned_bytes, chosen, &added_lines);
    if (status == FERRY_OK)
        status = build_program(&program->compiler, text_view(&program->code), NULL, &program->plain);
    if (status == FERRY_ERR_BUILD)
        return error_set(status, "%s", text_view(&program->plain.log));
    return status == FERRY_OK ? kernels_create(program) : status;
}

ferry_program *program_vary(const ferry_program *base, const tuning_results *chosen)
{
    ferry_program *program = allocate(base->compiler.device);
    return program ? enlist(program, build_varied(program, base, chosen)) : NULL;
}

ferry_program *ferry_build_at(ferry_site site, ferry_device *device, const ferry_build_options *options)
{
    ferry_build_options request;
    if (device_check(site, device) != FERRY_OK ||
        ferry_read_options_at(site, &request, sizeof request, options) != FERRY_OK)
        return NULL;
    failure *earlier = error_capture();
    ferry_program *program = check_request(&request) == FERRY_OK ? create(site, device, &request) : NULL;
    if (error_restore_if_ok(earlier, program ? FERRY_OK : ferry_last_status()) != FERRY_OK)
        error_locate(site);
    return program;
}

ferry_program *ferry_build_file_at(ferry_site site, ferry_device *device, const char *path, const char *options)
{
    if (device_check(site, device) != FERRY_OK || error_check_handle(site, path, "the path") != FERRY_OK)
        return NULL;
    return ferry_build_at(site, device, FERRY_OPTIONS(ferry_build_options, .path = path, .options = options));
}

ferry_program *ferry_build_text_at(ferry_site site, ferry_device *device, const char *source, const char *options)
{
    if (device_check(site, device) != FERRY_OK || error_check_handle(site, source, "the source") != FERRY_OK)
        return NULL;
    return ferry_build_at(site, device, FERRY_OPTIONS(ferry_build_options, .text = source, .options = options));
}

void ferry_program_release(ferry_program *program)
{
    if (program && !os_is_forked_child() && !atomic_exchange(&program->is_released, true))
        program_release(program);
}

ferry_status program_check(ferry_site site, const ferry_program *program)
{
    return handle_check(site, program, program && program->is_released, "the program");
}

const ferry_program_info *ferry_program_describe_at(ferry_site site, const ferry_program *program)
{
    return program_check(site, program) == FERRY_OK ? &program->info : NULL;
}

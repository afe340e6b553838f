#include "program/build.h"

#include "base/log.h"
#include "driver/program_kernels.h"
#include "driver/retarget.h"
#include "program/compiler.h"
#include "signature/analyses.h"
#include "signature/rewrite.h"
#include "signature/signature.h"
#include "source/source.h"

#include <stdlib.h>

typedef struct {
    const compiler *with;
    const char *code;
    predefined known;
    outline read;
} compilation;

static bool needs_dummies(const compilation *job)
{
    return job->with->device->quirks->argument_info_needs_a_parameter && rewrite_would_add_dummies(&job->read);
}

static bool needs_mending(const compiler *with)
{
    return with->device->quirks->needs_single_exits || with->device->quirks->misplaces_local_arrays;
}

/* The compiler gets every branch of every #if, so a wrong guess does not spoil the program. And the open questions go
 * with it, so they cost no compile of their own. */
static ferry_status compile_with_questions(compilation *job, built_program *built)
{
    text code = {0};
    predefined_write_kernel(&job->known, &code);
    text_add(&code, job->code);
    const ferry_status status = compile_text(job->with, &code, COMPILE_ONLY, built);
    if (status != FERRY_OK)
        return status;
    compiler_macros_take(job->with, &job->known, &built->signatures);
    return outline_exactly(job->with, job->code, &job->known, &job->read);
}

/* If not, the questions may have failed the build or moved its lines, or a guess may have hidden a kernel. */
static bool is_fault_of_source(const compilation *job, const built_program *built)
{
    const char *log = text_view(&built->log);
    return strstr(log, SOURCE_NAME) && !strstr(log, QUESTIONS_NAME) &&
           !job->with->device->quirks->argument_info_needs_a_parameter;
}

static ferry_status compile_source(compilation *job, built_program *built)
{
    ferry_status status = outline_provisionally(job->with, job->code, &job->known, &job->read);
    if (status == FERRY_OK && job->known.has_guessed && !needs_dummies(job)) {
        status = compile_with_questions(job, built);
        if ((status != FERRY_ERR_BUILD && status != FERRY_ERR_DRIVER) || is_fault_of_source(job, built))
            return status;
    }
    if (job->known.has_guessed)
        status = outline_exactly(job->with, job->code, &job->known, &job->read);
    if (status != FERRY_OK)
        return status;
    text code = {0};
    if (needs_dummies(job))
        rewrite_kernels(&job->read, (rewriting){.adds_dummies = true}, &code);
    else
        text_add(&code, job->code);
    return compile_text(job->with, &code, COMPILE_ONLY, built);
}

static ferry_status compile_and_describe(compilation *job, built_program *built)
{
    ferry_status status = compile_source(job, built);
    if (status == FERRY_OK && job->read.doubt)
        log_line(FERRY_LOG_INFO, "a program's kernels get aligned copies of host arrays, and no offsets, since %s",
                 job->read.doubt);
    if (status == FERRY_OK)
        status = traits_read(&job->read, &built->signatures);
    if (status == FERRY_OK)
        status = divergence_read(&job->read, &built->signatures);
    if (status == FERRY_OK)
        status = pixels_read(&job->read, &built->signatures);
    return status == FERRY_OK ? probes_resolve(job->with, job->code, &job->read, &built->signatures) : status;
}

static ferry_status compile_with_offsets(compilation *job, const signature_list *plain, built_program *built)
{
    ferry_status status = outline_exactly(job->with, job->code, &job->known, &job->read);
    if (status != FERRY_OK)
        return status;
    if (job->read.doubt) {
        text_add(&built->log, job->read.doubt);
        return error_set(FERRY_ERR_BUILD, "the source cannot be rewritten");
    }
    text code = {0};
    rewrite_kernels(&job->read, (rewriting){.adds_dummies = needs_dummies(job), .with_offsets = plain}, &code);
    if (needs_mending(job->with) && !code.failed)
        status = outline_exactly(job->with, text_view(&code), &job->known, &job->read);
    if (status == FERRY_OK)
        status = compile_text(job->with, &code, COMPILE_WITHOUT_WARNINGS, built);
    text_free(&code);
    return status;
}

/* Leaves `code` empty if nothing has to change. */
static ferry_status mend(compilation *job, text *code)
{
    const driver_quirks *quirks = job->with->device->quirks;
    ferry_status status = quirks->misplaces_local_arrays ? local_helpers_keep(&job->read, code) : FERRY_OK;
    if (status != FERRY_OK || !quirks->needs_single_exits || code->failed)
        return status;
    if (code->length > 0)
        status = outline_exactly(job->with, text_view(code), &job->known, &job->read);
    text with_exits = {0};
    if (status == FERRY_OK && !job->read.doubt)
        status = single_exits_add(&job->read, &with_exits);
    if (with_exits.length > 0 || with_exits.failed) {
        text_free(code);
        *code = with_exits;
    }
    return status;
}

/* The first compile has given the log, which names the user's own text. `job->read` is of the text that it got. */
static ferry_status compile_mended(compilation *job, built_program *built)
{
    text code = {0};
    built_program second = {0};
    ferry_status status = job->read.doubt ? FERRY_OK : mend(job, &code);
    if (status == FERRY_OK && (code.length > 0 || code.failed))
        status = compile_text(job->with, &code, COMPILE_WITHOUT_WARNINGS, &second);
    if (status == FERRY_OK && second.handle) {
        cl_program first = built->handle;
        built->handle = second.handle;
        second.handle = first;
    } else if (status == FERRY_ERR_BUILD) {
        text_add(&built->log, "This driver needs kernels with barriers or local arrays rewritten, and that failed:\n");
        text_add(&built->log, text_view(&second.log));
    }
    built_free(&second);
    text_free(&code);
    return status;
}

static bool has_its_kernels(const built_program *built)
{
    for (size_t i = 0; i < built->signatures.count; i++) {
        const kernel_signature *kernel = &built->signatures.kernels[i];
        if (!driver_has_kernel(built->handle, kernel->name, kernel->parameter_count + kernel->has_dummy_parameter))
            return false;
    }
    return true;
}

/* Returns whether there is an entry, and sets `built->from_cache` if that has a program which the driver takes. */
static bool load(const compiler *with, const cache_key *key, built_program *built)
{
    text contents = {0};
    byte_span binary = {0};
    const bool has_entry = cache_read(with->cache, key, &contents);
    if (has_entry && stored_program_parse((byte_span){contents.characters, contents.length}, built, &binary) &&
        binary.count > 0)
        built->handle = driver_load_binary(compiler_driver(with), binary);
    built->from_cache = built->handle && has_its_kernels(built);
    if (!built->from_cache && binary.count > 0)
        log_line(FERRY_LOG_INFO, "the driver does not take a cached binary, so its program is built again");
    if (!built->from_cache)
        built_free(built);
    text_free(&contents);
    return has_entry;
}

/* An entry without a binary says that the program has been built before. */
static void store(const compiler *with, const cache_key *key, const built_program *built, bool was_built_before)
{
    if (!cache_is_usable(with->cache))
        return;
    const bool is_costly =
        with->device->quirks->binary_compiles_every_kernel && built->signatures.count > MAX_KERNELS_STORED_AT_ONCE;
    size_t bytes = 0;
    void *binary = is_costly && !was_built_before ? NULL : driver_binary_of(built->handle, &bytes);
    text contents = {0};
    stored_program_format(&contents, built, (byte_span){binary, binary ? bytes : 0});
    if (!contents.failed)
        cache_write(with->cache, key, (byte_span){contents.characters, contents.length});
    text_free(&contents);
    free(binary);
}

/* The entry holds all that was found in the source, so a build that loads it preprocesses nothing. */
ferry_status build_program(const compiler *with, const char *code, const signature_list *with_offsets,
                           built_program *built)
{
    const cache_key key =
        compiler_key(with, with_offsets ? "program with offsets 4" : "program 4", (byte_span){code, strlen(code)});
    const bool has_entry = load(with, &key, built);
    if (built->from_cache)
        return FERRY_OK;
    compilation job = {.with = with, .code = code};
    compiler_macros_recall(with, &job.known);
    ferry_status status =
        with_offsets ? compile_with_offsets(&job, with_offsets, built) : compile_and_describe(&job, built);
    if (status == FERRY_OK && needs_mending(with))
        status = compile_mended(&job, built);
    if (status == FERRY_OK && retarget_is_wanted(compiler_driver(with), code))
        status = retarget_program(compiler_driver(with), &built->handle, &built->log);
    const bool may_keep_state = signatures_keep_state(with_offsets ? with_offsets : &built->signatures) ||
                                (job.read.doubt && strstr(with->options, "-cl-std="));
    outline_free(&job.read);
    predefined_free(&job.known);
    if (status == FERRY_OK && !(may_keep_state && with->device->quirks->binary_spoils_variables))
        store(with, &key, built, has_entry);
    return status;
}

ferry_status build_spirv(const compiler *with, const spirv_module *module, built_program *built)
{
    const byte_span bytes = {module->words, module->word_count * sizeof(uint32_t)};
    const cache_key key = compiler_key(with, "SPIR-V 3", bytes);
    signature_list signatures;
    ferry_status status = spirv_read_signatures(module, &signatures);
    if (status == FERRY_OK)
        status = driver_check_spirv(with->device->hardware, module->version, module->address_bits);
    const bool has_entry = status == FERRY_OK && load(with, &key, built);
    /* The module says more of them than an entry keeps. */
    signatures_free(&built->signatures);
    built->signatures = signatures;
    if (status != FERRY_OK || built->from_cache)
        return status;
    status = driver_compile_spirv(compiler_driver(with), bytes, &built->handle, &built->log);
    if (status == FERRY_ERR_BUILD)
        return error_set(status, "the driver of %s does not accept this SPIR-V. spirv-val may say why.\n%s",
                         with->device->info.name, text_view(&built->log));
    if (status == FERRY_OK && !(signatures_keep_state(&signatures) && with->device->quirks->binary_spoils_variables))
        store(with, &key, built, has_entry);
    return status;
}

#include "program/build.h"

#include "base/log.h"
#include "program/probes.h"
#include "program/program.h"
#include "program/spirv_support.h"
#include "program/stored.h"
#include "signature/rewrite.h"
#include "signature/spirv_signature.h"

#include <stdlib.h>
#include <string.h>

static ferry_status compile_and_describe(const compiler *with, const char *code, built_program *built, text *log)
{
    ferry_status status = compiler_build(with, code, COMPILE_WITH_ARGUMENT_INFO, &built->handle, log);
    if (status == FERRY_OK)
        status = signatures_read(&built->signatures, built->handle, with->device->hardware->id);
    return status == FERRY_OK ? probes_resolve(with, code, &built->signatures) : status;
}

static ferry_status compile_filled(const compiler *with, const char *code, const signature_list *bare,
                                   filler_reach reach, built_program *built, text *log)
{
    text filled = {0};
    rewrite_with_fillers(code, bare, reach, &filled);
    const ferry_status status =
        filled.failed ? error_out_of_host_memory() : compile_and_describe(with, text_view(&filled), built, log);
    text_free(&filled);
    return status;
}

/* Asks the compiler which kernels have no parameters, for those that macros hide. This is also the build whose log
 * the user sees, since it is of the source as written. */
static ferry_status compile_after_asking(const compiler *with, const char *code, built_program *built)
{
    built_program listed = {0};
    ferry_status status = compiler_build(with, code, COMPILE_ONLY, &listed.handle, &built->log);
    if (status == FERRY_OK)
        status = signatures_read_names(&listed.signatures, listed.handle);
    for (size_t i = 0; i < listed.signatures.count; i++)
        listed.signatures.kernels[i].has_filler = listed.signatures.kernels[i].parameter_count == 0;
    if (status == FERRY_OK) {
        status = compile_filled(with, code, &listed.signatures, FILL_ALL, built, &listed.log);
        if (status != FERRY_OK)
            text_format(&built->log, "\n%s", text_view(&listed.log));
    }
    built_free(&listed);
    return status;
}

static ferry_status compile_with_fillers(const compiler *with, const char *code, built_program *built)
{
    signature_list bare;
    ferry_status status = rewrite_find_bare_kernels(code, &bare);
    if (status == FERRY_OK)
        status = compile_filled(with, code, &bare, FILL_WRITTEN_OUT, built, &built->log);
    signatures_free(&bare);
    if (status != FERRY_ERR_BUILD && status != FERRY_ERR_DRIVER)
        return status;
    built_free(built);
    return compile_after_asking(with, code, built);
}

static ferry_status compile(const compiler *with, const char *code, build_form form, built_program *built)
{
    if (form == BUILD_AS_WRITTEN)
        return with->device->quirks->argument_info_needs_a_parameter
                   ? compile_with_fillers(with, code, built)
                   : compile_and_describe(with, code, built, &built->log);
    const ferry_status status =
        compiler_build(with, code, COMPILE_WITH_ARGUMENT_INFO | COMPILE_WITHOUT_WARNINGS, &built->handle, &built->log);
    return status == FERRY_OK ? signatures_read(&built->signatures, built->handle, with->device->hardware->id) : status;
}

static cache_key key_of(const compiler *with, const char *kind, byte_span code)
{
    hasher key = cache_start_key(with->device, kind);
    hash_add_string(&key, ferry_version());
    hash_add(&key, &with->device->info.ptx_architecture, sizeof with->device->info.ptx_architecture);
    hash_add_string(&key, with->device->quirks->argument_info_needs_a_parameter ? "with fillers" : "");
    hash_add_string(&key, with->options);
    hash_add(&key, code.bytes, code.count);
    return (cache_key){SHELF_PROGRAMS, hash_finish(&key)};
}

/* A driver may accept a binary and still find no kernels in it. */
static bool has_its_kernels(const built_program *built)
{
    for (size_t i = 0; i < built->signatures.count; i++) {
        const kernel_signature *signature = &built->signatures.kernels[i];
        cl_int code = CL_SUCCESS;
        cl_kernel kernel = signature_create_kernel(signature, built->handle, &code);
        if (!kernel)
            return false;
        cl_uint count = 0;
        code = cl.GetKernelInfo(kernel, CL_KERNEL_NUM_ARGS, sizeof count, &count, NULL);
        cl.ReleaseKernel(kernel);
        if (code != CL_SUCCESS || count != signature->parameter_count + signature->has_filler)
            return false;
    }
    return true;
}

static bool load(const compiler *with, const text *contents, built_program *built)
{
    byte_span binary = {0};
    if (stored_program_parse((byte_span){contents->characters, contents->length}, built, &binary) && binary.count > 0)
        built->handle = compiler_load(with, binary.bytes, binary.count);
    if (built->handle && has_its_kernels(built)) {
        built->from_cache = true;
        return true;
    }
    if (binary.count > 0)
        log_line(FERRY_LOG_INFO, "the driver does not take a cached binary, so its program is built again");
    built_free(built);
    return false;
}

/* An entry without a binary says that the program has been built before. */
static void store(const compiler *with, const cache_key *key, const built_program *built, bool was_built_before)
{
    disk_cache *cache = programs_cache(with->device);
    if (!cache_is_usable(cache))
        return;
    const bool is_costly =
        with->device->quirks->binary_compiles_every_kernel && built->signatures.count > MAX_KERNELS_STORED_AT_ONCE;
    size_t bytes = 0;
    void *binary = is_costly && !was_built_before ? NULL : compiler_binary(built->handle, &bytes);
    text contents = {0};
    stored_program_format(&contents, built, (byte_span){binary, binary ? bytes : 0});
    if (!contents.failed)
        cache_write(cache, key, (byte_span){contents.characters, contents.length});
    text_free(&contents);
    free(binary);
}

ferry_status build_program(const compiler *with, const char *code, build_form form, built_program *built)
{
    const cache_key key =
        key_of(with, form == BUILD_AS_WRITTEN ? "program" : "program variant", (byte_span){code, strlen(code)});
    text contents = {0};
    const bool has_entry = cache_read(programs_cache(with->device), &key, &contents);
    const bool is_loaded = has_entry && load(with, &contents, built);
    text_free(&contents);
    if (is_loaded)
        return FERRY_OK;
    const ferry_status status = compile(with, code, form, built);
    if (status == FERRY_OK)
        store(with, &key, built, has_entry);
    return status;
}

static ferry_status load_or_compile_spirv(const compiler *with, const spirv_module *module, signature_list *signatures,
                                          built_program *built)
{
    const cache_key key = key_of(with, "SPIR-V", (byte_span){module->words, module->word_count * sizeof(uint32_t)});
    text contents = {0};
    const bool has_entry = cache_read(programs_cache(with->device), &key, &contents);
    const bool is_loaded = has_entry && load(with, &contents, built);
    text_free(&contents);
    /* The module says more of them than an entry keeps. */
    signatures_free(&built->signatures);
    built->signatures = *signatures;
    *signatures = (signature_list){0};
    if (is_loaded)
        return FERRY_OK;
    const ferry_status status = compiler_build_spirv(with, module, &built->handle, &built->log);
    if (status == FERRY_ERR_BUILD)
        return error_set(status, "the driver of %s does not accept this SPIR-V. spirv-val may say why.\n%s",
                         with->device->info.name, text_view(&built->log));
    if (status == FERRY_OK)
        store(with, &key, built, has_entry);
    return status;
}

ferry_status build_spirv(const compiler *with, const spirv_module *module, built_program *built)
{
    signature_list signatures;
    ferry_status status = spirv_read_signatures(module, &signatures);
    if (status == FERRY_OK)
        status = spirv_check_support(with->device, module);
    if (status == FERRY_OK)
        status = load_or_compile_spirv(with, module, &signatures, built);
    signatures_free(&signatures);
    return status;
}

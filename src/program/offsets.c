/* The variants of kernels that take an offset for each buffer. */
#include "base/log.h"
#include "driver/codes.h"
#include "program/contents.h"
#include "signature/rewrite.h"
#include "stream/listener.h"

#include <stdlib.h>

static void settle(ferry_kernel *kernel, cl_kernel handle)
{
    kernel->with_offsets.handle = handle;
    atomic_store_explicit(&kernel->offsets_are_settled, true, memory_order_release);
}

/* A kernel keeps its OpenCL program alive, so the variant needs no other owner. */
static ferry_status take_variant(ferry_program *program, size_t index, const built_program *built)
{
    const kernel_signature *plain = &program->plain.signatures.kernels[index];
    cl_int code = CL_SUCCESS;
    cl_kernel handle = NULL;
    if (rewrite_gave_offsets(plain, signatures_find(&built->signatures, plain->name)))
        handle = signature_create_kernel(plain, built->handle, &code);
    if (code == CL_SUCCESS)
        settle(program->kernels[index], handle);
    return driver_check(code, "create a kernel");
}

static ferry_status write_variant(const ferry_program *program, bool *chosen, text *code)
{
    text filled = {0};
    rewrite_with_fillers(text_view(&program->code), &program->plain.signatures, FILL_ALL, &filled);
    rewrite_with_offsets(text_view(&filled), &program->plain.signatures, chosen, code);
    const bool failed = filled.failed || code->failed;
    text_free(&filled);
    return failed ? error_out_of_host_memory() : FERRY_OK;
}

static ferry_status build_chosen(ferry_program *program, size_t wanted, bool *chosen)
{
    text code = {0};
    built_program built = {0};
    ferry_status status = write_variant(program, chosen, &code);
    if (status == FERRY_OK && !chosen[wanted]) {
        settle(program->kernels[wanted], NULL);
    } else if (status == FERRY_OK) {
        status = build_program(&program->compiler, text_view(&code), BUILD_VARIANT, &built);
        if (status == FERRY_ERR_BUILD)
            log_line(FERRY_LOG_DEBUG, "%s does not compile with offsets:\n%s", program->info.name,
                     text_view(&built.log));
        else if (status == FERRY_OK)
            log_line(FERRY_LOG_INFO, "%s %s with offsets", built.from_cache ? "loaded from the cache" : "compiled",
                     program->info.name);
        for (size_t i = 0; i < program->info.kernel_count && status == FERRY_OK; i++) {
            if (chosen[i] && !program->kernels[i]->offsets_are_settled)
                status = take_variant(program, i, &built);
        }
    }
    built_free(&built);
    text_free(&code);
    return status;
}

static ferry_status build_variants(ferry_program *program, size_t wanted, bool for_all)
{
    bool *chosen = calloc(program->info.kernel_count, sizeof *chosen);
    if (!chosen)
        return error_out_of_host_memory();
    for (size_t i = 0; i < program->info.kernel_count; i++)
        chosen[i] = for_all || i == wanted;
    const ferry_device *device = program->compiler.device;
    const double start = listeners_clock(device);
    const ferry_status status = build_chosen(program, wanted, chosen);
    listeners_tell(device, .kind = ACTIVITY_BUILD, .start = start, .label = program->info.name);
    free(chosen);
    return status;
}

/* One build serves all the program's kernels. If one of them spoils it, each gets a build of its own. */
static ferry_status settle_kernel(ferry_kernel *kernel)
{
    ferry_program *program = kernel->program;
    const signature_list *signatures = &program->plain.signatures;
    const size_t index = (size_t)(signatures_find(signatures, kernel->info.name) - signatures->kernels);
    ferry_status status = program->variants_are_apart ? FERRY_ERR_BUILD : build_variants(program, index, true);
    if (status == FERRY_ERR_BUILD && signatures->count > 1) {
        program->variants_are_apart = true;
        status = build_variants(program, index, false);
    }
    if (status != FERRY_ERR_BUILD)
        return status;
    settle(kernel, NULL);
    return FERRY_OK;
}

static ferry_status settle_once(ferry_kernel *kernel)
{
    failure *earlier = error_capture();
    os_lock(&kernel->program->variants_lock);
    const ferry_status status = kernel->offsets_are_settled ? FERRY_OK : settle_kernel(kernel);
    os_unlock(&kernel->program->variants_lock);
    if (status != FERRY_OK) {
        failure_release(earlier);
        return error_prefix("building it for pointers into the middle of an allocation: ");
    }
    error_restore(earlier);
    return FERRY_OK;
}

ferry_status kernel_with_offsets(ferry_kernel *kernel, kernel_variant **variant)
{
    const bool is_settled = atomic_load_explicit(&kernel->offsets_are_settled, memory_order_acquire);
    const ferry_status status = is_settled ? FERRY_OK : settle_once(kernel);
    *variant = status == FERRY_OK && kernel->with_offsets.handle ? &kernel->with_offsets : NULL;
    return status;
}

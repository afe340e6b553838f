/* The second build of a program, for a driver that cannot take a pointer into the middle of a buffer.
 *
 * signature/rewrite.c gives each buffer parameter a byte offset. The program is built so on the first launch that
 * needs it. */
#include "base/log.h"
#include "driver/addresses.h"
#include "driver/program_kernels.h"
#include "program/contents.h"
#include "signature/rewrite.h"
#include "stream/listener.h"

/* The second program has variables of its own, so a kernel that uses any must run from it in both forms. */
static ferry_status move_plain_form(ferry_kernel *kernel, const built_program *built, const kernel_signature *variant)
{
    const zeroed_parameters added =
        variant->has_dummy_parameter
            ? (zeroed_parameters){0, 1, sizeof(int32_t)}
            : (zeroed_parameters){kernel->info.parameter_count, variant->parameter_count, sizeof(uint64_t)};
    driver_release_kernel(kernel->plain.handle);
    return driver_create_kernel(built->handle, variant->name, added, &kernel->plain.handle);
}

/* A kernel keeps its OpenCL program alive, so the variant needs no other owner. */
static ferry_status take_variant(ferry_kernel *kernel, const built_program *built, bool moves_state)
{
    const kernel_signature *plain = kernel->signature;
    const kernel_signature *variant = signatures_find(&built->signatures, plain->name);
    if (kernel->with_offsets.handle || (plain->traits.keeps_state && !moves_state))
        return FERRY_OK;
    if (!variant)
        return error_set(FERRY_ERR_DRIVER, "the driver lost the kernel '%s'", plain->name);
    ferry_status status = plain->traits.keeps_state ? move_plain_form(kernel, built, variant) : FERRY_OK;
    if (status == FERRY_OK && rewrite_gave_offsets(plain, variant))
        status = driver_create_kernel(built->handle, plain->name, (zeroed_parameters){0}, &kernel->with_offsets.handle);
    return status;
}

static ferry_status build_variants(ferry_program *program, bool moves_state)
{
    const ferry_device *device = program->compiler.device;
    const double start = listeners_clock(device);
    built_program built = {0};
    ferry_status status =
        build_program(&program->compiler, text_view(&program->code), &program->plain.signatures, &built);
    if (status == FERRY_ERR_BUILD)
        log_line(FERRY_LOG_INFO, "%s takes no offsets: %s", program->info.name, text_view(&built.log));
    else if (status == FERRY_OK)
        log_line(FERRY_LOG_INFO, "%s %s with offsets", built.from_cache ? "loaded from the cache" : "compiled",
                 program->info.name);
    for (size_t i = 0; i < program->info.kernel_count && status == FERRY_OK; i++)
        status = take_variant(program->kernels[i], &built, moves_state);
    driver_release_program(program->with_offsets[moves_state]);
    program->with_offsets[moves_state] = built.handle;
    built.handle = NULL;
    built_free(&built);
    listeners_tell(device, .kind = ACTIVITY_BUILD, .start = start, .label = program->info.name);
    if (status != FERRY_OK && status != FERRY_ERR_BUILD)
        return status;
    atomic_store_explicit(&program->offsets_are_settled, true, memory_order_release);
    return FERRY_OK;
}

ferry_status kernels_prepare_offsets(ferry_program *program)
{
    const bool may_need_offsets = signatures_keep_state(&program->plain.signatures) &&
                                  !address_is_available(&program->compiler.device->driver, NULL);
    return may_need_offsets ? build_variants(program, true) : FERRY_OK;
}

static ferry_status settle_once(ferry_program *program)
{
    failure *earlier = error_capture();
    os_lock(&program->variants_lock);
    const ferry_status status = program->offsets_are_settled ? FERRY_OK : build_variants(program, false);
    os_unlock(&program->variants_lock);
    if (error_restore_if_ok(earlier, status) != FERRY_OK)
        return error_prefix("building it for pointers into the middle of an allocation: ");
    return FERRY_OK;
}

ferry_status kernel_with_offsets(ferry_kernel *kernel, kernel_variant **variant)
{
    const bool is_settled = atomic_load_explicit(&kernel->program->offsets_are_settled, memory_order_acquire);
    const ferry_status status = is_settled ? FERRY_OK : settle_once(kernel->program);
    *variant = status == FERRY_OK && kernel->with_offsets.handle ? &kernel->with_offsets : NULL;
    return status;
}

#include "program/kernel.h"

#include "base/fingerprint.h"
#include "base/numbers.h"
#include "base/quarantine.h"
#include "driver/program_kernels.h"
#include "program/contents.h"
#include "program/program.h"
#include "signature/types.h"

#include <stdlib.h>
#include <string.h>

static ferry_status describe(ferry_kernel *kernel, const kernel_signature *signature)
{
    const ferry_parameter **parameters =
        (const ferry_parameter **)calloc(signature->parameter_count + 1, sizeof(ferry_parameter *));
    if (!parameters)
        return error_out_of_host_memory();
    for (size_t i = 0; i < signature->parameter_count; i++) {
        parameters[i] = &signature->parameters[i].described;
        if (parameter_is_buffer(parameters[i]) && kernel->pointer_alignment != TESTED_ALIGNMENT)
            kernel->pointer_alignment = larger(kernel->pointer_alignment, signature->parameters[i].alignment);
    }
    kernel->info.name = signature->name;
    kernel->info.parameters = parameters;
    kernel->info.parameter_count = signature->parameter_count;
    for (size_t axis = 0; axis < 3; axis++)
        kernel->info.required_block[axis] = signature->required_block[axis];
    const ferry_device *device = kernel->device;
    const ferry_status status = driver_read_kernel_limits(device->hardware, kernel->plain.handle,
                                                          device->info.max_block_threads, &kernel->info);
    if (!signature->traits.may_have_local_variables)
        kernel->info.local_memory_bytes = 0;
    return status;
}

static ferry_status create_handle(ferry_kernel *kernel)
{
    const zeroed_parameters dummy = {.end = kernel->signature->has_dummy_parameter, .bytes = sizeof(int32_t)};
    return driver_create_kernel(kernel->program->plain.handle, kernel->signature->name, dummy, &kernel->plain.handle);
}

ferry_status kernels_create(ferry_program *program)
{
    const signature_list *signatures = &program->plain.signatures;
    program->info.kernels = program->kernels = (ferry_kernel **)calloc(signatures->count + 1, sizeof(ferry_kernel *));
    if (!program->kernels)
        return error_out_of_host_memory();
    const uint64_t program_key = fingerprint(&program->identity, sizeof program->identity, 0);
    for (size_t i = 0; i < signatures->count; i++) {
        ferry_kernel *kernel = malloc(sizeof *kernel);
        if (!kernel)
            return error_out_of_host_memory();
        const kernel_signature *signature = &signatures->kernels[i];
        *kernel = (ferry_kernel){.program = program,
                                 .device = program->compiler.device,
                                 .signature = signature,
                                 .pointer_alignment = signature->traits.alignment,
                                 .code_key = fingerprint(signature->name, strlen(signature->name), program_key)};
        kernel->with_offsets.takes_offsets = true;
        os_mutex_init(&kernel->plain.lock);
        os_mutex_init(&kernel->with_offsets.lock);
        program->kernels[program->info.kernel_count++] = kernel;
        if (create_handle(kernel) != FERRY_OK || describe(kernel, signature) != FERRY_OK)
            return error_prefix("kernel '%s': ", signature->name);
    }
    return FERRY_OK;
}

static void destroy_variant(kernel_variant *variant)
{
    driver_release_kernel(variant->handle);
    os_mutex_destroy(&variant->lock);
}

void kernels_destroy(ferry_program *program)
{
    for (size_t i = 0; i < program->info.kernel_count; i++) {
        ferry_kernel *kernel = program->kernels[i];
        destroy_variant(&kernel->plain);
        destroy_variant(&kernel->with_offsets);
        free((void *)kernel->info.parameters);
        kernel->device = NULL;
        quarantine_handle(kernel);
    }
    free((void *)program->kernels);
}

ferry_status kernel_copy_for(ferry_device *device, const ferry_kernel *kernel, ferry_kernel *copy)
{
    *copy = (ferry_kernel){.info = kernel->info,
                           .program = kernel->program,
                           .device = device,
                           .signature = kernel->signature,
                           .pointer_alignment = kernel->pointer_alignment,
                           .code_key = kernel->code_key};
    const ferry_status status = create_handle(copy);
    if (status == FERRY_OK)
        os_mutex_init(&copy->plain.lock);
    return status;
}

void kernel_release_copy(ferry_kernel *copy)
{
    destroy_variant(&copy->plain);
}

size_t kernel_parameter_alignment(const ferry_kernel *kernel, size_t index)
{
    return larger(1, kernel->signature->parameters[index].alignment);
}

ferry_status kernel_check_state(const ferry_kernel *kernel, const ferry_grid *grid)
{
    if (!kernel->device->quirks->copies_program_variables)
        return FERRY_OK;
    /* The driver compiles apart for a grid with an offset, and for one with a long side. */
    const bool is_long = larger(grid->threads[0], larger(grid->threads[1], grid->threads[2])) >= UINT16_MAX;
    const size_t form[] = {(uintptr_t)kernel, grid->block[0], grid->block[1],
                           grid->block[2],    is_long,        launch_has_offset(grid)};
    uint64_t launch = 0;
    memcpy(&launch, hash_of(form, sizeof form).bytes, sizeof launch);
    uint64_t first = 0;
    if (atomic_compare_exchange_strong(&kernel->program->state_owner, &first, launch) || first == launch)
        return FERRY_OK;
    return error_set(FERRY_ERR_UNSUPPORTED,
                     "it uses a program-scope or static variable, of which %s %s keeps a copy for each kernel and each "
                     "shape of launch, and an earlier launch had another. Pass the data in a buffer.",
                     kernel->device->info.platform, kernel->device->info.driver_version);
}

static void report_unknown(const ferry_program *program, const char *name)
{
    text names = {0};
    for (size_t i = 0; i < program->info.kernel_count; i++)
        text_format(&names, "%s%s", i ? ", " : "", program->kernels[i]->info.name);
    if (program->info.kernel_count == 0)
        error_set(FERRY_ERR_INVALID, "%s has no kernel '%s', nor any other. A kernel is declared `kernel void`.",
                  program->info.name, name);
    else
        error_set(FERRY_ERR_INVALID, "%s has no kernel '%s'. It has: %s", program->info.name, name, text_view(&names));
    text_free(&names);
}

ferry_kernel *ferry_kernel_get_at(ferry_site site, ferry_program *program, const char *name)
{
    if (program_check(site, program) != FERRY_OK || error_check_handle(site, name, "the kernel's name") != FERRY_OK)
        return NULL;
    const kernel_signature *found = signatures_find(&program->plain.signatures, name);
    if (found)
        return program->kernels[found - program->plain.signatures.kernels];
    report_unknown(program, name);
    error_locate(site);
    return NULL;
}

ferry_status kernel_check(ferry_site site, const ferry_kernel *kernel)
{
    const ferry_status status = error_check_handle(site, kernel, "the kernel");
    if (status != FERRY_OK || kernel->device)
        return status;
    return ferry_set_error_at(site, FERRY_ERR_INVALID, "the kernel's program was released, or its device was closed");
}

const ferry_kernel_info *ferry_kernel_describe_at(ferry_site site, const ferry_kernel *kernel)
{
    return kernel_check(site, kernel) == FERRY_OK ? &kernel->info : NULL;
}

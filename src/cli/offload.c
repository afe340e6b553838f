#include "offload.h"

#include "fault.h"
#include "npy.h"

#include <stdlib.h>
#include <string.h>

/* A kernel that runs off the end of a buffer writes here, and not into its neighbour unnoticed. */
enum {
    GUARD_BYTES = 1024,
    GUARD_BYTE = 0xA5
};

/* Adds what the kernel takes to a usage error. */
static ferry_status list_parameters(const ferry_kernel_info *kernel)
{
    ferry_set_error(STATUS_USAGE, "%s. Kernel '%s' takes%s", ferry_last_error(), kernel->name,
                    kernel->parameter_count > 0 ? ":" : " nothing");
    for (size_t i = 0; i < kernel->parameter_count; i++)
        ferry_set_error(STATUS_USAGE, "%s\n    %s", ferry_last_error(), kernel->parameters[i]->declaration);
    return STATUS_USAGE;
}

static argument *find_argument(const offload *work, const assignment *named)
{
    for (size_t i = 0; i < work->argument_count; i++) {
        const char *name = work->arguments[i].parameter->name;
        if (strncmp(name, named->name, (size_t)named->name_length) == 0 && name[named->name_length] == '\0')
            return &work->arguments[i];
    }
    ferry_set_error(STATUS_USAGE, "no parameter is named '%.*s'", named->name_length, named->name);
    list_parameters(ferry_kernel_describe(work->kernel));
    return NULL;
}

static ferry_status match_arguments(offload *work, const assignment_list *list)
{
    const ferry_kernel_info *kernel = ferry_kernel_describe(work->kernel);
    work->arguments = calloc(kernel->parameter_count + 1, sizeof *work->arguments);
    if (!work->arguments)
        return memory_failure();
    work->argument_count = kernel->parameter_count;
    for (size_t i = 0; i < work->argument_count; i++)
        work->arguments[i].parameter = kernel->parameters[i];

    for (size_t i = 0; i < list->count; i++) {
        argument *given = find_argument(work, &list->items[i]);
        if (!given)
            return STATUS_USAGE;
        if (given->text)
            return usage_failure("parameter '%s' is given twice", given->parameter->name);
        given->text = list->items[i].value;
    }
    for (size_t i = 0; i < work->argument_count; i++) {
        const ferry_parameter *parameter = work->arguments[i].parameter;
        if (!work->arguments[i].text) {
            const bool is_writable = parameter->kind == FERRY_PARAMETER_GLOBAL && !parameter->read_only;
            ferry_set_error(STATUS_USAGE, "parameter '%s' has no value%s", parameter->name,
                            is_writable ? " (a buffer for results can start as zeros:SHAPE)" : "");
            return list_parameters(kernel);
        }
    }
    return FERRY_OK;
}

static ferry_status add_output(offload *work, const assignment *named)
{
    argument *saved = find_argument(work, named);
    if (!saved)
        return STATUS_USAGE;
    if (!argument_has_buffer(saved))
        return argument_prefix_error(saved, usage_failure("'%s' makes no buffer for --output to save", saved->text));

    output *added = &work->outputs[work->output_count++];
    *added = (output){.path = named->value, .saved = saved};
    const ferry_status status = atomic_file_prepare(&added->file, added->path);
    if (status != FERRY_OK)
        return argument_prefix_error(saved, failure_within(status, added->path));
    for (const output *earlier = work->outputs; earlier < added; earlier++)
        if (strcmp(earlier->file.path, added->file.path) == 0)
            return usage_failure("--output names the file %s twice", added->path);
    return FERRY_OK;
}

static ferry_status add_outputs(offload *work, const assignment_list *list)
{
    work->outputs = calloc(list->count + 1, sizeof *work->outputs);
    ferry_status status = work->outputs ? FERRY_OK : memory_failure();
    for (size_t i = 0; i < list->count && status == FERRY_OK; i++)
        status = add_output(work, &list->items[i]);
    return status;
}

static ferry_status allocate_buffer(argument *given, ferry_stream *stream)
{
    if (!argument_has_buffer(given))
        return FERRY_OK;
    ferry_device *device = ferry_stream_device(stream);
    const size_t bytes = given->values.bytes;
    if (given->parameter->kind == FERRY_PARAMETER_GLOBAL && !given->parameter->read_only)
        given->buffer = ferry_alloc(device, FERRY_MEM_DEVICE, bytes + GUARD_BYTES);
    given->guard_bytes = given->buffer ? GUARD_BYTES : 0;
    if (!given->buffer)
        given->buffer = ferry_alloc(device, FERRY_MEM_DEVICE, bytes);
    if (given->buffer)
        ferry_fill(stream, (char *)given->buffer + bytes, &(const unsigned char){GUARD_BYTE}, 1, given->guard_bytes);
    return argument_prefix_error(given, given->buffer ? ferry_wait(stream) : ferry_last_status());
}

ferry_status offload_prepare(offload *work, request *asked)
{
    *work = (offload){0};
    fault_watch();
    ferry_status status = source_build(&asked->code);
    if (status != FERRY_OK)
        return status;
    work->stream = ferry_default_stream(asked->code.device);
    work->kernel = ferry_kernel_get(asked->code.program, asked->kernel);
    if (!work->kernel)
        return ferry_last_status();

    status = match_arguments(work, &asked->arguments);
    for (size_t i = 0; i < work->argument_count && status == FERRY_OK; i++)
        status = argument_load(&work->arguments[i]);
    if (status == FERRY_OK)
        status = add_outputs(work, &asked->outputs);
    for (size_t i = 0; i < work->argument_count && status == FERRY_OK; i++)
        status = allocate_buffer(&work->arguments[i], work->stream);
    return status;
}

/* In these steps the stream keeps any error, and the wait reports it. */

ferry_status offload_upload(offload *work, size_t *bytes)
{
    *bytes = 0;
    for (size_t i = 0; i < work->argument_count; i++) {
        const argument *given = &work->arguments[i];
        if (given->form == ARGUMENT_ZEROS)
            ferry_fill(work->stream, given->buffer, &(const char){0}, 1, given->values.bytes);
        if (given->form == ARGUMENT_BUFFER) {
            ferry_copy(work->stream, given->buffer, given->values.data, given->values.bytes);
            *bytes += given->values.bytes;
        }
    }
    return ferry_wait(work->stream);
}

/* The library refuses these launches too, but with remedies for a C program. */
ferry_status offload_check_block(const offload *work, ferry_grid grid)
{
    const ferry_kernel_info *kernel = ferry_kernel_describe(work->kernel);
    const size_t *block = grid.has_block ? grid.block : kernel->required_block;
    if (block[0] == 0) {
        bool uses_local_memory = kernel->local_memory_bytes > 0;
        for (size_t i = 0; i < work->argument_count; i++)
            uses_local_memory |= work->arguments[i].form == ARGUMENT_LOCAL;
        return uses_local_memory ? usage_failure("kernel '%s' uses local memory, so give its --block", kernel->name)
                                 : FERRY_OK;
    }
    for (unsigned i = 0; i < grid.dimensions && !grid.round_up; i++)
        if (grid.threads[i] % block[i] != 0)
            return usage_failure("%zu threads do not make whole blocks of %zu. If the kernel checks its bounds, add "
                                 "--round-up",
                                 grid.threads[i], block[i]);
    return FERRY_OK;
}

ferry_status offload_launch(offload *work, ferry_grid grid)
{
    ferry_status status = offload_check_block(work, grid);
    if (status != FERRY_OK)
        return status;
    ferry_arg *args = calloc(work->argument_count + 1, sizeof *args);
    if (!args)
        return memory_failure();
    for (size_t i = 0; i < work->argument_count; i++)
        args[i] = argument_for_launch(&work->arguments[i]);
    fault_explain_as_kernel(true);
    ferry_launch_args(work->stream, work->kernel, grid, args, work->argument_count);
    status = ferry_wait(work->stream);
    fault_explain_as_kernel(false);
    free(args);
    return status;
}

static ferry_status check_guards(const offload *work)
{
    for (const argument *given = work->arguments; given < work->arguments + work->argument_count; given++) {
        unsigned char guard[GUARD_BYTES];
        if (given->guard_bytes > 0 &&
            ferry_copy_wait(work->stream, guard, (char *)given->buffer + given->values.bytes, sizeof guard) != FERRY_OK)
            return ferry_last_status();
        for (size_t at = 0; at < given->guard_bytes; at++) {
            if (guard[at] != GUARD_BYTE)
                return argument_prefix_error(given,
                                             failure(FERRY_ERR_CHECK,
                                                     "the kernel wrote past the end of its %zu bytes, and nothing was "
                                                     "saved. Check the grid and the sizes that it was given.",
                                                     given->values.bytes));
        }
    }
    return FERRY_OK;
}

static bool is_saved(const offload *work, const argument *given)
{
    for (size_t i = 0; i < work->output_count; i++)
        if (work->outputs[i].saved == given)
            return true;
    return false;
}

ferry_status offload_download(offload *work, size_t *bytes)
{
    *bytes = 0;
    for (size_t i = 0; i < work->argument_count; i++) {
        const argument *given = &work->arguments[i];
        if (is_saved(work, given)) {
            ferry_copy(work->stream, given->values.data, given->buffer, given->values.bytes);
            *bytes += given->values.bytes;
        }
    }
    return ferry_wait(work->stream);
}

static ferry_status write_output(output *result)
{
    const array *values = &result->saved->values;
    if (file_has_suffix(result->path, ".bin"))
        return atomic_file_write(&result->file, NULL, 0, values->data, values->bytes);
    size_t header_bytes = 0;
    unsigned char *header = npy_encode_header(values, &header_bytes);
    const ferry_status status =
        header ? atomic_file_write(&result->file, header, header_bytes, values->data, values->bytes) : memory_failure();
    free(header);
    return status;
}

ferry_status offload_save(offload *work)
{
    ferry_status status = check_guards(work);
    for (size_t i = 0; i < work->output_count && status == FERRY_OK; i++)
        status = failure_within(write_output(&work->outputs[i]), work->outputs[i].path);
    for (size_t i = 0; i < work->output_count && status == FERRY_OK; i++)
        status = failure_within(atomic_file_commit(&work->outputs[i].file), work->outputs[i].path);
    return status;
}

void offload_free(offload *work)
{
    for (size_t i = 0; i < work->output_count; i++)
        atomic_file_free(&work->outputs[i].file);
    for (size_t i = 0; i < work->argument_count; i++) {
        ferry_free(work->arguments[i].buffer);
        array_free(&work->arguments[i].values);
    }
    free(work->outputs);
    free(work->arguments);
    *work = (offload){0};
}

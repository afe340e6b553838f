/* Programs. A binary is three strings: the driver and device that made it, the build's options, and the source. */
#include "icd/driver/backend.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    char words[256];
} stamp;

static stamp stamp_of(cl_context context)
{
    stamp made;
    snprintf(made.words, sizeof made.words, "strict %s %s", driver_version(), context->device->model->word);
    return made;
}

static char *duplicate_text(const char *words)
{
    return duplicate(words, strlen(words) + 1);
}

static void destroy_program(object *self)
{
    free(((cl_program)self)->source);
    free(((cl_program)self)->options);
}

static cl_program create_program(cl_context context, char *source)
{
    cl_program program = object_create(PROGRAM, sizeof *program, context, destroy_program);
    program->source = source;
    program->devices = context->devices;
    program->status = CL_BUILD_NONE;
    return program;
}

static size_t part_length(const char **parts, const size_t *lengths, cl_uint index)
{
    return lengths && lengths[index] ? lengths[index] : strlen(parts[index]);
}

static cl_program create_from_source(cl_context context, cl_uint count, const char **parts, const size_t *lengths,
                                     cl_int *code_out)
{
    LOCK_UNTIL_RETURN;
    const cl_int code = call_begin("clCreateProgramWithSource", context, CONTEXT);
    if (code != CL_SUCCESS)
        return deliver(NULL, code, code_out);
    size_t bytes = 1;
    for (cl_uint i = 0; i < count; i++)
        bytes += part_length(parts, lengths, i);
    char *source = allocate_zeroed(bytes);
    char *next = source;
    for (cl_uint i = 0; i < count; i++)
        next = mempcpy(next, parts[i], part_length(parts, lengths, i));
    return deliver(create_program(context, source), CL_SUCCESS, code_out);
}

static bool accepts(cl_context context, const char *binary, size_t bytes)
{
    size_t strings = 0;
    for (size_t i = 0; i < bytes; i++)
        strings += binary[i] == '\0';
    return !faults.reject_binaries && strings == 3 && binary[bytes - 1] == '\0' &&
           strcmp(binary, stamp_of(context).words) == 0;
}

static cl_program create_from_binary(cl_context context, cl_uint device_count, const cl_device_id *devices,
                                     const size_t *lengths, const unsigned char **binaries, cl_int *statuses,
                                     cl_int *code_out)
{
    LOCK_UNTIL_RETURN;
    const char *call = "clCreateProgramWithBinary";
    const char *binary = (const char *)binaries[0];
    cl_int code = call_begin(call, context, CONTEXT);
    if (code == CL_SUCCESS && (device_count != 1 || !devices_include(&context->devices, 1, devices)))
        code = report(CL_INVALID_DEVICE, call, "the device is not the context's");
    if (code == CL_SUCCESS && !accepts(context, binary, lengths[0]))
        code = CL_INVALID_BINARY;
    if (statuses)
        statuses[0] = code;
    if (code != CL_SUCCESS)
        return deliver(NULL, code, code_out);
    const char *options = binary + strlen(binary) + 1;
    cl_program program = create_program(context, duplicate_text(options + strlen(options) + 1));
    program->options = duplicate_text(options);
    program->from_binary = true;
    program->devices = devices_from(1, devices);
    return deliver(program, CL_SUCCESS, code_out);
}

/* The source as the compiler reads it, for free(). */
static char *miscompiled_source(const char *source)
{
    const strict_miscompile fault = faults.miscompile;
    if (!fault.right || !*fault.right || !fault.wrong || !strstr(source, fault.right) ||
        (fault.only_in && !strstr(source, fault.only_in)))
        return duplicate_text(source);
    counts.miscompiles++;
    char *read = allocate_zeroed(strlen(source) * (1 + strlen(fault.wrong)) + 1);
    char *end = read;
    for (const char *found; (found = strstr(source, fault.right)); source = found + strlen(fault.right))
        end = stpcpy(mempcpy(end, source, (size_t)(found - source)), fault.wrong);
    stpcpy(end, source);
    return read;
}

static cl_int build_program(cl_program program, cl_uint device_count, const cl_device_id *devices, const char *options,
                            void (*notify)(cl_program, void *), void *user)
{
    LOCK_UNTIL_RETURN;
    const char *call = "clBuildProgram";
    cl_int code = call_begin(call, program, PROGRAM);
    if (code != CL_SUCCESS)
        return code;
    cl_device_id device = program->base.context->device;
    (void)user;
    if (notify || !devices_include(&program->devices, device_count, devices) || program->base.holds > 0)
        return report(CL_INVALID_OPERATION, call, "it has a callback or another device, or the program has kernels");
    if (!program->from_binary) {
        free(program->options);
        program->options = duplicate_text(options ? options : "");
    }
    ++*(program->from_binary ? &counts.binary_builds : &counts.source_builds);

    char *source = miscompiled_source(program->source);
    pthread_mutex_unlock(&driver_lock);
    code = backend_build(device->model, source, program->options, &program->backing, &program->log);
    pthread_mutex_lock(&driver_lock);
    free(source);
    program->status = code == CL_SUCCESS ? CL_BUILD_SUCCESS : CL_BUILD_ERROR;
    if (code == CL_SUCCESS)
        program->built_for = device_count > 0 ? devices_from(device_count, devices) : program->devices;
    if (program->from_binary)
        program->log = NULL;
    return code;
}

/* Returns its size, and writes it if there is a place. */
static size_t write_binary(cl_program program, char *binary)
{
    const stamp made_by = stamp_of(program->base.context);
    const char *const strings[] = {made_by.words, program->options, program->source};
    size_t bytes = 0;
    for (size_t i = 0; i < COUNT_OF(strings); i++) {
        if (binary)
            memcpy(binary + bytes, strings[i], strlen(strings[i]) + 1);
        bytes += strlen(strings[i]) + 1;
    }
    return bytes;
}

/* Both answers have an entry for each of the program's devices, built or not. */
static cl_int answer_binaries(cl_program program, cl_program_info name, info_request asked)
{
    const cl_uint count = program->devices.count;
    char *places[MOST_DEVICES] = {0};
    size_t sizes[MOST_DEVICES] = {0};
    if (name == CL_PROGRAM_BINARIES && asked.value && asked.room >= count * sizeof *places)
        memcpy((void *)places, asked.value, count * sizeof *places);
    for (cl_uint i = 0; i < count; i++) {
        if (devices_include(&program->built_for, 1, &program->devices.ids[i]))
            sizes[i] = write_binary(program, places[i]);
    }
    return name == CL_PROGRAM_BINARIES ? answer(asked, (const void *)places, count * sizeof *places)
                                       : answer(asked, sizes, count * sizeof *sizes);
}

static cl_int get_program_info(cl_program program, cl_program_info name, size_t room, void *value, size_t *bytes)
{
    LOCK_UNTIL_RETURN;
    const info_request asked = info_request_of(room, value, bytes);
    const cl_int code = call_begin("clGetProgramInfo", program, PROGRAM);
    if (code != CL_SUCCESS)
        return code;
    switch (name) {
    case CL_PROGRAM_CONTEXT:
        return ANSWER(asked, cl_context, program->base.context);
    case CL_PROGRAM_NUM_DEVICES:
        return ANSWER(asked, cl_uint, program->devices.count);
    case CL_PROGRAM_DEVICES:
        return answer(asked, (const void *)program->devices.ids, program->devices.count * sizeof(cl_device_id));
    case CL_PROGRAM_SOURCE:
        return answer_text(asked, program->from_binary ? "" : program->source);
    case CL_PROGRAM_BINARY_SIZES:
    case CL_PROGRAM_BINARIES:
        return answer_binaries(program, name, asked);
    case CL_PROGRAM_NUM_KERNELS:
    case CL_PROGRAM_KERNEL_NAMES:
        return program->status == CL_BUILD_SUCCESS ? pocl->clGetProgramInfo(program->backing, name, room, value, bytes)
                                                   : CL_INVALID_PROGRAM_EXECUTABLE;
    default:
        return CL_INVALID_VALUE;
    }
}

static cl_int get_build_info(cl_program program, cl_device_id device, cl_program_build_info name, size_t room,
                             void *value, size_t *bytes)
{
    (void)device;
    LOCK_UNTIL_RETURN;
    const info_request asked = info_request_of(room, value, bytes);
    const cl_int code = call_begin("clGetProgramBuildInfo", program, PROGRAM);
    if (code != CL_SUCCESS)
        return code;
    switch (name) {
    case CL_PROGRAM_BUILD_STATUS:
        return ANSWER(asked, cl_build_status, program->status);
    case CL_PROGRAM_BUILD_OPTIONS:
        return answer_text(asked, program->options);
    case CL_PROGRAM_BUILD_LOG:
        return answer_text(asked, program->log);
    default:
        return CL_INVALID_VALUE;
    }
}

static cl_int retain_program(cl_program program)
{
    return object_retain("clRetainProgram", program, PROGRAM);
}

static cl_int release_program(cl_program program)
{
    return object_release("clReleaseProgram", program, PROGRAM);
}

void program_add_calls(void)
{
    dispatch.clCreateProgramWithSource = create_from_source;
    dispatch.clCreateProgramWithBinary = create_from_binary;
    dispatch.clBuildProgram = build_program;
    dispatch.clGetProgramInfo = get_program_info;
    dispatch.clGetProgramBuildInfo = get_build_info;
    dispatch.clRetainProgram = retain_program;
    dispatch.clReleaseProgram = release_program;
}

#include "program/compiler.h"

#include "device/discovery.h"
#include "driver/codes.h"
#include "os/signals.h"
#include "program/spirv_support.h"

#include <stdlib.h>

static cl_int build(const compiler *with, cl_program program, const char *options)
{
    os_signals_note();
    const cl_int code = cl.BuildProgram(program, 1, &with->device->hardware->id, options, NULL, NULL);
    os_signals_restore();
    return code;
}

static void read_log(const compiler *with, cl_program program, text *log)
{
    cl_device_id id = with->device->hardware->id;
    size_t bytes = 0;
    text_free(log);
    if (cl.GetProgramBuildInfo(program, id, CL_PROGRAM_BUILD_LOG, 0, NULL, &bytes) != CL_SUCCESS)
        return;
    char *words = calloc(bytes + 1, 1);
    if (words && cl.GetProgramBuildInfo(program, id, CL_PROGRAM_BUILD_LOG, bytes, words, NULL) == CL_SUCCESS)
        text_add(log, words);
    free(words);
}

static ferry_status check_build(const compiler *with, cl_int code)
{
    if (code == CL_INVALID_BUILD_OPTIONS || code == CL_INVALID_COMPILER_OPTIONS)
        return error_set(FERRY_ERR_INVALID, "the compiler of %s does not accept the options:%s",
                         with->device->info.name, with->options);
    /* A compiler that works in stages reports a late one's failure as a bad binary. */
    if (code == CL_BUILD_PROGRAM_FAILURE || code == CL_INVALID_BINARY)
        return error_set(FERRY_ERR_BUILD, "the source does not compile");
    return driver_check(code, "build the program");
}

/* `result` is that of the program's creation. */
static ferry_status finish(const compiler *with, cl_int result, const char *options, cl_program *program, text *log)
{
    if (*program) {
        result = build(with, *program, options);
        if (log)
            read_log(with, *program, log);
    }
    if (*program && result != CL_SUCCESS) {
        cl.ReleaseProgram(*program);
        *program = NULL;
    }
    return check_build(with, result);
}

ferry_status compiler_build(const compiler *with, const char *code, unsigned how, cl_program *program, text *log)
{
    text options = {0};
    text_format(&options, "%s%s%s", how & COMPILE_WITH_ARGUMENT_INFO ? "-cl-kernel-arg-info" : "", with->options,
                how & COMPILE_WITHOUT_WARNINGS ? " -w" : "");
    cl_int result = CL_OUT_OF_HOST_MEMORY;
    *program = options.failed ? NULL : cl.CreateProgramWithSource(with->device->context, 1, &code, NULL, &result);
    const ferry_status status = finish(with, result, text_view(&options), program, log);
    text_free(&options);
    return status;
}

ferry_status compiler_build_spirv(const compiler *with, const spirv_module *module, cl_program *program, text *log)
{
    cl_int result = CL_SUCCESS;
    os_signals_note();
    *program = spirv_create_program(with->device, module, &result);
    os_signals_restore();
    return finish(with, result == CL_INVALID_VALUE ? CL_INVALID_BINARY : result, with->options, program, log);
}

cl_program compiler_load(const compiler *with, const void *binary, size_t bytes)
{
    const unsigned char *first = binary;
    cl_program program =
        cl.CreateProgramWithBinary(with->device->context, 1, &with->device->hardware->id, &bytes, &first, NULL, NULL);
    if (program && build(with, program, with->options) != CL_SUCCESS) {
        cl.ReleaseProgram(program);
        return NULL;
    }
    return program;
}

/* A program of a shared context has an entry for each of its devices, and only one of them was built. */
static bool find_binary(cl_program program, size_t *entry, size_t *entries, size_t *bytes)
{
    size_t sizes[MAX_DEVICES];
    size_t filled = 0;
    if (cl.GetProgramInfo(program, CL_PROGRAM_BINARY_SIZES, sizeof sizes, sizes, &filled) != CL_SUCCESS)
        return false;
    *entries = filled / sizeof *sizes;
    size_t built = 0;
    for (size_t i = 0; i < *entries; i++) {
        if (sizes[i] > 0) {
            built++;
            *entry = i;
            *bytes = sizes[i];
        }
    }
    return built == 1;
}

void *compiler_binary(cl_program program, size_t *bytes)
{
    unsigned char *binaries[MAX_DEVICES] = {0};
    size_t entry = 0;
    size_t entries = 0;
    os_signals_note(); /* a driver may put off compiling until it is asked for this */
    unsigned char *binary = find_binary(program, &entry, &entries, bytes) ? calloc(*bytes, 1) : NULL;
    binaries[entry] = binary;
    if (binary && cl.GetProgramInfo(program, CL_PROGRAM_BINARIES, entries * sizeof binary, (void *)binaries, NULL) !=
                      CL_SUCCESS) {
        free(binary);
        binary = NULL;
    }
    os_signals_restore();
    return binary;
}

#include "program/compiler.h"

#include "driver/codes.h"
#include "os/signals.h"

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

ferry_status compiler_build(const compiler *with, const char *code, argument_info info, cl_program *program, text *log)
{
    text options = {0};
    text_format(&options, "%s%s", info == WITH_ARGUMENT_INFO ? "-cl-kernel-arg-info" : "", with->options);
    cl_int result = CL_OUT_OF_HOST_MEMORY;
    *program = options.failed ? NULL : cl.CreateProgramWithSource(with->device->context, 1, &code, NULL, &result);
    if (*program) {
        result = build(with, *program, text_view(&options));
        if (log)
            read_log(with, *program, log);
    }
    if (*program && result != CL_SUCCESS) {
        cl.ReleaseProgram(*program);
        *program = NULL;
    }
    text_free(&options);
    return check_build(with, result);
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

void *compiler_binary(cl_program program, size_t *bytes)
{
    unsigned char *binary = NULL;
    os_signals_note(); /* a driver may put off compiling until it is asked for this */
    if (cl.GetProgramInfo(program, CL_PROGRAM_BINARY_SIZES, sizeof *bytes, bytes, NULL) == CL_SUCCESS && *bytes > 0)
        binary = calloc(*bytes, 1);
    if (binary && cl.GetProgramInfo(program, CL_PROGRAM_BINARIES, sizeof binary, (void *)&binary, NULL) != CL_SUCCESS) {
        free(binary);
        binary = NULL;
    }
    os_signals_restore();
    return binary;
}

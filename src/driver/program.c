#include "driver/program.h"

#include "base/error.h"
#include "base/numbers.h"
#include "driver/codes.h"
#include "os/signals.h"

#include <stdlib.h>
#include <string.h>

enum {
    MAX_CONTEXT_DEVICES = 256
};

static cl_int build(driver_compiler with, cl_program program, const char *options)
{
    os_signals_note();
    const cl_int code = cl.BuildProgram(program, 1, &with.hardware->id, options, NULL, NULL);
    os_signals_restore();
    return code;
}

static void read_log(driver_compiler with, cl_program program, text *log)
{
    cl_device_id id = with.hardware->id;
    size_t bytes = 0;
    text_free(log);
    if (cl.GetProgramBuildInfo(program, id, CL_PROGRAM_BUILD_LOG, 0, NULL, &bytes) != CL_SUCCESS)
        return;
    char *words = calloc(bytes + 1, 1);
    if (words && cl.GetProgramBuildInfo(program, id, CL_PROGRAM_BUILD_LOG, bytes, words, NULL) == CL_SUCCESS)
        text_add(log, words);
    free(words);
}

static ferry_status check_build(driver_compiler with, cl_int code)
{
    if (code == CL_INVALID_BUILD_OPTIONS || code == CL_INVALID_COMPILER_OPTIONS)
        return error_set(FERRY_ERR_INVALID, "the compiler of %s does not accept the options:%s",
                         with.hardware->info.name, with.options);
    /* A compiler that works in stages reports a late one's failure as a bad binary. */
    if (code == CL_BUILD_PROGRAM_FAILURE || code == CL_INVALID_BINARY)
        return error_set(FERRY_ERR_BUILD, "the source does not compile");
    return driver_check(code, "build the program");
}

/* `result` is that of the program's creation. */
static ferry_status finish(driver_compiler with, cl_int result, const char *options, cl_program *program, text *log)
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

ferry_status driver_compile(driver_compiler with, const char *code, unsigned how, cl_program *program, text *log)
{
    text options = {0};
    text_format(&options, "%s%s%s", how & COMPILE_WITH_ARGUMENT_INFO ? "-cl-kernel-arg-info" : "", with.options,
                how & COMPILE_WITHOUT_WARNINGS ? " -w" : "");
    /* That driver's own cache takes no notice of the variables, and may hold what it compiled without them. */
    if (with.hardware->quirks->reloads_after_barriers)
        text_add(&options, " -DFERRY_NO_RELOADING_");
    if (with.hardware->quirks->repeats_code_between_loops)
        text_add(&options, " -DFERRY_WHOLE_LOOPS_");
    cl_int result = CL_OUT_OF_HOST_MEMORY;
    *program = options.failed ? NULL : cl.CreateProgramWithSource(with.context, 1, &code, NULL, &result);
    const ferry_status status = finish(with, result, text_view(&options), program, log);
    text_free(&options);
    return status;
}

typedef cl_program(CL_API_CALL *il_loader)(cl_context context, const void *il, size_t bytes, cl_int *code);

static il_loader find_loader(const hardware *device)
{
    il_loader found = device->version >= 210 ? cl.CreateProgramWithIL : NULL;
    if (!found && text_has_word(device->info.extensions, "cl_khr_il_program")) {
        const void *function = cl.GetExtensionFunctionAddressForPlatform(device->platform, "clCreateProgramWithILKHR");
        memcpy((void *)&found, (const void *)&function, sizeof function);
    }
    return found;
}

/* 12 for SPIR-V 1.2, and 0 for none. Some drivers list the newest alone, and take the earlier ones. */
static size_t newest_version(const hardware *device)
{
    static const char start[] = "SPIR-V_";
    char names[1024] = "";
    if (!find_loader(device) ||
        cl.GetDeviceInfo(device->id, CL_DEVICE_IL_VERSION, sizeof names - 1, names, NULL) != CL_SUCCESS)
        return 0;
    size_t newest = 0;
    for (const char *at = strstr(names, start); at; at = strstr(at, start)) {
        size_t major = 0;
        size_t minor = 0;
        at += strlen(start);
        if (text_read_size(&at, &major) && *at == '.' && text_read_size(&(const char *){at + 1}, &minor))
            newest = larger(newest, 10 * major + minor);
    }
    return newest;
}

ferry_status driver_check_spirv(const hardware *device, unsigned version, unsigned address_bits)
{
    const size_t newest = newest_version(device);
    if (newest == 0)
        return error_set(FERRY_ERR_UNSUPPORTED,
                         "it is SPIR-V, which the driver of %s does not take. Build the OpenCL C source instead: "
                         "`ferry embed` puts that inside a program.",
                         device->info.name);
    if (version > newest)
        return error_set(FERRY_ERR_UNSUPPORTED,
                         "it is SPIR-V %u.%u, and the driver of %s takes up to %zu.%zu. Translate it with "
                         "llvm-spirv --spirv-max-version=%zu.%zu.",
                         version / 10, version % 10, device->info.name, newest / 10, newest % 10, newest / 10,
                         newest % 10);
    if (address_bits != device->address_bits)
        return error_set(
            FERRY_ERR_UNSUPPORTED,
            "it is SPIR-V with pointers of %u bits, and those of %s have %u. Compile it for the target %s.",
            address_bits, device->info.name, device->address_bits, device->address_bits == 64 ? "spir64" : "spir");
    return FERRY_OK;
}

ferry_status driver_compile_spirv(driver_compiler with, byte_span module, cl_program *program, text *log)
{
    const il_loader create = find_loader(with.hardware);
    cl_int result = CL_INVALID_OPERATION;
    os_signals_note();
    *program = create ? create(with.context, module.bytes, module.count, &result) : NULL;
    os_signals_restore();
    return finish(with, result == CL_INVALID_VALUE ? CL_INVALID_BINARY : result, with.options, program, log);
}

ferry_status driver_compile_binary(driver_compiler with, byte_span binary, cl_program *program, text *log)
{
    const unsigned char *first = binary.bytes;
    cl_int result = CL_INVALID_BINARY;
    *program = cl.CreateProgramWithBinary(with.context, 1, &with.hardware->id, &binary.count, &first, NULL, &result);
    return finish(with, result, with.options, program, log);
}

cl_program driver_load_binary(driver_compiler with, byte_span binary)
{
    const unsigned char *first = binary.bytes;
    cl_program program =
        cl.CreateProgramWithBinary(with.context, 1, &with.hardware->id, &binary.count, &first, NULL, NULL);
    if (program && build(with, program, with.options) != CL_SUCCESS) {
        cl.ReleaseProgram(program);
        return NULL;
    }
    return program;
}

/* A program of a shared context has an entry for each of its devices, and only one of them was built. */
static bool find_binary(cl_program program, size_t *entry, size_t *entries, size_t *bytes)
{
    size_t sizes[MAX_CONTEXT_DEVICES];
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

void *driver_binary_of(cl_program program, size_t *bytes)
{
    unsigned char *binaries[MAX_CONTEXT_DEVICES] = {0};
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

void driver_release_program(cl_program program)
{
    if (program)
        cl.ReleaseProgram(program);
}

static bool line_has(const char *line, size_t length, const char *part)
{
    /* Never NULL, but UBSan's own test of that makes GCC 12 warn. */
    return line && memmem(line, length, part, strlen(part)) != NULL;
}

bool driver_log_line_is_noise(const char *line, size_t length)
{
    return strspn(line, " \t\r") >= length || line_has(line, length, "is a kernel, so overriding noinline attribute") ||
           (strncmp(line, "Device ", 7) == 0 && line_has(line, length, " failed to build the program"));
}

size_t driver_log_source_name(const char *at, bool starts_line)
{
    /* All but the first count only at the start of a line, since a user's file could have such a name. */
    static const char *const names[] = {"<kernel>:", "input.cl:", "<program source>:"};
    for (size_t i = 0; i < (starts_line ? COUNT_OF(names) : 1); i++) {
        if (strncmp(at, names[i], strlen(names[i])) == 0)
            return strlen(names[i]);
    }
    return 0;
}

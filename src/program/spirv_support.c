#include "program/spirv_support.h"

#include "base/numbers.h"

#include <string.h>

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

ferry_status spirv_check_support(const ferry_device *device, const spirv_module *module)
{
    const size_t newest = newest_version(device->hardware);
    if (newest == 0)
        return error_set(FERRY_ERR_UNSUPPORTED,
                         "it is SPIR-V, which the driver of %s does not take. Build the OpenCL C source instead: "
                         "`ferry embed` puts that inside a program.",
                         device->info.name);
    if (module->version > newest)
        return error_set(FERRY_ERR_UNSUPPORTED,
                         "it is SPIR-V %u.%u, and the driver of %s takes up to %zu.%zu. Translate it with "
                         "llvm-spirv --spirv-max-version=%zu.%zu.",
                         module->version / 10, module->version % 10, device->info.name, newest / 10, newest % 10,
                         newest / 10, newest % 10);
    if (module->address_bits != device->hardware->address_bits)
        return error_set(
            FERRY_ERR_UNSUPPORTED,
            "it is SPIR-V with pointers of %u bits, and those of %s have %u. Compile it for the target %s.",
            module->address_bits, device->info.name, device->hardware->address_bits,
            device->hardware->address_bits == 64 ? "spir64" : "spir");
    return FERRY_OK;
}

cl_program spirv_create_program(const ferry_device *device, const spirv_module *module, cl_int *code)
{
    const il_loader create = find_loader(device->hardware);
    *code = CL_INVALID_OPERATION;
    return create ? create(device->context, module->words, module->word_count * sizeof *module->words, code) : NULL;
}

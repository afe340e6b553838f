/* What the ICD loader sees. */
#include "icd/driver/driver.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef void (*any_function)(void);

cl_icd_dispatch dispatch;

static void refuse_unknown_call(void)
{
    fputs("strict driver: the program made an OpenCL call that this driver does not have\n", stderr);
    abort();
}

static void *address_of(any_function function)
{
    void *address = NULL;
    memcpy((void *)&address, (const void *)&function, sizeof address);
    return address;
}

static void *find_extension(cl_platform_id platform, const char *name)
{
    bool has_peers = false;
    for (unsigned i = 0; i < platform->device_count; i++)
        has_peers |= model_has(platform->devices[i].model, "cl_amd_copy_buffer_p2p");
    return has_peers && strcmp(name, "clEnqueueCopyBufferP2PAMD") == 0 ? address_of((any_function)copy_between_peers)
                                                                       : NULL;
}

__attribute__((constructor)) static void fill_table(void)
{
    const any_function unknown = refuse_unknown_call;
    for (size_t offset = 0; offset < sizeof dispatch; offset += sizeof unknown)
        memcpy((char *)&dispatch + offset, (const void *)&unknown, sizeof unknown);
    dispatch.clGetExtensionFunctionAddressForPlatform = find_extension;
    platform_add_calls();
    device_add_calls();
    queue_add_calls();
    event_add_calls();
    buffer_add_calls();
    copy_add_calls();
    image_add_calls();
    map_add_calls();
    program_add_calls();
    kernel_add_calls();
}

__attribute__((visibility("default"))) void *clGetExtensionFunctionAddress(const char *func_name)
{
    if (strcmp(func_name, "clIcdGetPlatformIDsKHR") == 0)
        return address_of((any_function)platform_list);
    return strcmp(func_name, "clGetPlatformInfo") == 0 ? address_of((any_function)dispatch.clGetPlatformInfo) : NULL;
}

/* A driver that only lists a device. The name of its file, or else MOCK_DRIVER, says how it behaves. */
#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl_icd.h>

#include <dlfcn.h>
#include <signal.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static cl_icd_dispatch dispatch;
static const cl_icd_dispatch *platform = &dispatch, *device = &dispatch;

static bool behaves(const char *word)
{
    Dl_info self;
    const char *chosen = getenv("MOCK_DRIVER");
    return (chosen && strstr(chosen, word)) || (dladdr(&dispatch, &self) && strstr(strrchr(self.dli_fname, '/'), word));
}

__attribute__((constructor)) static void start(void)
{
    if (behaves("crash")) {
        fputs("mock: about to \033[31mfault", stderr);
        raise(SIGABRT);
    }
    if (behaves("quit"))
        _exit(0);
}

static cl_int answer(const void *fact, size_t size, size_t room, void *value, size_t *bytes)
{
    if (value && room >= size)
        memcpy(value, fact, size);
    if (bytes)
        *bytes = size;
    return CL_SUCCESS;
}

static cl_int list_platforms(cl_uint room, cl_platform_id *platforms, cl_uint *count)
{
    if (platforms && room > 0)
        platforms[0] = (cl_platform_id)&platform;
    if (count)
        *count = 1;
    return CL_SUCCESS;
}

static cl_int describe_platform(cl_platform_id which, cl_platform_info name, size_t room, void *value, size_t *bytes)
{
    (void)which;
    /* Debian's loader wants the extension, and Khronos's the suffix. */
    if (name == CL_PLATFORM_ICD_SUFFIX_KHR && behaves("unlisted"))
        return CL_INVALID_VALUE;
    const char *words = "Mock";
    if (name == CL_PLATFORM_EXTENSIONS)
        words = behaves("unlisted") ? "" : "cl_khr_icd";
    return answer(words, strlen(words) + 1, room, value, bytes);
}

static cl_int list_devices(cl_platform_id which, cl_device_type type, cl_uint room, cl_device_id *devices,
                           cl_uint *count)
{
    (void)which;
    (void)type;
    while (behaves("hang")) {
        fputs("mock: still waiting\n", stderr);
        usleep(10000);
    }
    if (behaves("refuse"))
        return CL_OUT_OF_RESOURCES;
    if (behaves("idle"))
        return CL_DEVICE_NOT_FOUND;
    if (devices && room > 0)
        devices[0] = (cl_device_id)&device;
    if (count)
        *count = 1;
    return CL_SUCCESS;
}

static cl_int describe_device(cl_device_id which, cl_device_info name, size_t room, void *value, size_t *bytes)
{
    (void)which;
    if (name == CL_DEVICE_TYPE)
        return answer(&(cl_device_type){CL_DEVICE_TYPE_GPU}, sizeof(cl_device_type), room, value, bytes);
    if (name == CL_DEVICE_VENDOR_ID)
        return answer(&(cl_uint){behaves("nvidia") ? 0x10de : 0}, sizeof(cl_uint), room, value, bytes);
    if (behaves("fragile"))
        raise(SIGABRT);
    return CL_INVALID_VALUE;
}

void *clGetExtensionFunctionAddress(const char *name)
{
    dispatch.clGetPlatformInfo = describe_platform;
    dispatch.clGetDeviceIDs = list_devices;
    dispatch.clGetDeviceInfo = describe_device;
    if (behaves("stranger"))
        return NULL;
    if (strcmp(name, "clGetPlatformInfo") == 0)
        return (void *)(uintptr_t)describe_platform;
    return strcmp(name, "clIcdGetPlatformIDsKHR") == 0 ? (void *)(uintptr_t)list_platforms : NULL;
}

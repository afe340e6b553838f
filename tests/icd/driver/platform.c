/* The platforms and devices that STRICT_ICD_DEVICES asks for. */
#include "icd/driver/driver.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static struct _cl_platform_id platforms[MOST_PLATFORMS];
static cl_uint platform_count;

static void add_device(cl_platform_id platform, const char *word)
{
    platform->broken |= strcmp(word, "broken") == 0;
    if (platform->broken || strcmp(word, "none") == 0)
        return;
    const model *limits = model_named(word);
    if (!limits || platform->device_count == MOST_DEVICES) {
        fprintf(stderr, "strict driver: STRICT_ICD_DEVICES has the unknown model '%s', or too many devices\n", word);
        abort();
    }
    const unsigned position = platform->device_count++;
    platform->devices[position] = (struct _cl_device_id){&dispatch, platform, limits, position, .allocated = 0};
}

static void read_platforms(void)
{
    const char *given = getenv("STRICT_ICD_DEVICES");
    char words[512];
    snprintf(words, sizeof words, "%s", given && *given ? given : "discrete");
    for (char *rest = words; rest && platform_count < MOST_PLATFORMS;) {
        cl_platform_id platform = &platforms[platform_count++];
        platform->dispatch = &dispatch;
        for (char *devices = strsep(&rest, ","); devices;)
            add_device(platform, strsep(&devices, "+"));
    }
}

cl_int platform_list(cl_uint room, cl_platform_id *listed, cl_uint *count)
{
    LOCK_UNTIL_RETURN;
    if (platform_count == 0)
        read_platforms();
    for (size_t i = 0; listed && i < smaller(room, platform_count); i++)
        listed[i] = &platforms[i];
    if (count)
        *count = platform_count;
    return CL_SUCCESS;
}

const char *driver_version(void)
{
    return faults.driver_version ? faults.driver_version : "1.0";
}

static cl_int get_platform_info(cl_platform_id platform, cl_platform_info name, size_t room, void *value, size_t *bytes)
{
    LOCK_UNTIL_RETURN;
    const info_request asked = info_request_of(room, value, bytes);
    if (call_fails("clGetPlatformInfo"))
        return CL_OUT_OF_HOST_MEMORY;
    switch (name) {
    case CL_PLATFORM_NAME:
        if (platform->device_count > 0 && platform->devices->model->platform)
            return answer_text(asked, platform->devices->model->platform);
        return answer_text(asked, "Strict test driver");
    case CL_PLATFORM_VENDOR:
        return answer_text(asked, "Ferry");
    case CL_PLATFORM_VERSION:
        return answer_text(asked, platform->device_count > 0 ? platform->devices->model->version : "OpenCL 1.2 strict");
    case CL_PLATFORM_PROFILE:
        return answer_text(asked, "FULL_PROFILE");
    case CL_PLATFORM_EXTENSIONS:
        return answer_text(asked, "cl_khr_icd");
    case CL_PLATFORM_ICD_SUFFIX_KHR:
        return answer_text(asked, "STRICT");
    default:
        return CL_INVALID_VALUE;
    }
}

static cl_int get_device_ids(cl_platform_id platform, cl_device_type type, cl_uint room, cl_device_id *listed,
                             cl_uint *count)
{
    LOCK_UNTIL_RETURN;
    if (platform->broken || call_fails("clGetDeviceIDs"))
        return CL_OUT_OF_RESOURCES;
    const cl_uint found = type & (CL_DEVICE_TYPE_GPU | CL_DEVICE_TYPE_DEFAULT) ? platform->device_count : 0;
    for (size_t i = 0; listed && i < smaller(room, found); i++)
        listed[i] = &platform->devices[i];
    if (count)
        *count = found;
    return found > 0 ? CL_SUCCESS : CL_DEVICE_NOT_FOUND;
}

void platform_add_calls(void)
{
    dispatch.clGetPlatformIDs = platform_list;
    dispatch.clGetPlatformInfo = get_platform_info;
    dispatch.clGetDeviceIDs = get_device_ids;
}

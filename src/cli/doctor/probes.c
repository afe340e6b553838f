/* The doctor's probes, which are all of its code that calls a driver. Each runs in a process of its own, since a broken
 * driver may crash or hang. */
#include "diagnosis.h"

#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl_icd.h>

#include <stdlib.h>
#include <string.h>

enum {
    MOST_PLATFORMS = 32,
    MOST_DEVICES = 64,
    SAMPLES = 1000
};

#define FIND(library, name) ((__typeof__(&(name)))os_library_find(library, #name))

/* In the order of driver/loader.c. */
static os_library *open_loader(void)
{
    const char *reason = "";
    const char *chosen = getenv("FERRY_OPENCL_LIBRARY");
    const char *const *names = chosen && *chosen ? (const char *[]){chosen, NULL} : os_opencl_loader_names;
    for (const char *const *name = names; *name; name++) {
        os_library *library = os_library_open(*name, &reason);
        if (library)
            return library;
        if (name == names)
            ferry_set_error(FERRY_ERR_NO_DEVICE, "%s", reason);
    }
    return NULL;
}

static ferry_status probe_loader(void)
{
    subprocess_step("while it was loaded");
    os_library *loader = open_loader();
    if (!loader)
        return ferry_last_status();
    if (!FIND(loader, clGetPlatformIDs) || !FIND(loader, clEnqueueFillBuffer))
        return failure(FERRY_ERR_NO_DEVICE, "it lacks the functions of OpenCL 1.2");
    subprocess_report("file", "%s", os_file_of_function(os_library_find(loader, "clGetPlatformIDs")).text);
    return FERRY_OK;
}

static ferry_status report_platform(cl_platform_id platform)
{
    /* cl_khr_icd: every object starts with its driver's table of functions. */
    const cl_icd_dispatch *driver = *(const cl_icd_dispatch *const *)platform;
    char name[256] = "";
    driver->clGetPlatformInfo(platform, CL_PLATFORM_NAME, sizeof name - 1, name, NULL);

    subprocess_step("while it listed its devices");
    cl_device_id devices[MOST_DEVICES];
    cl_uint count = 0;
    const cl_int code = driver->clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, MOST_DEVICES, devices, &count);
    if (code != CL_SUCCESS && code != CL_DEVICE_NOT_FOUND)
        return failure(FERRY_ERR_DRIVER, "cannot list its devices (OpenCL error %d)", code);
    if (code != CL_SUCCESS || count == 0)
        return FERRY_OK;
    subprocess_report("platform", "%s", name);
    for (size_t i = 0; i < count && i < MOST_DEVICES; i++) {
        cl_device_type type = 0;
        cl_uint maker = 0;
        driver->clGetDeviceInfo(devices[i], CL_DEVICE_TYPE, sizeof type, &type, NULL);
        driver->clGetDeviceInfo(devices[i], CL_DEVICE_VENDOR_ID, sizeof maker, &maker, NULL);
        subprocess_report("device", "%u", type & CL_DEVICE_TYPE_CPU ? 0 : maker);
    }
    return FERRY_OK;
}

/* Starts one driver as a loader would, but alone. FERRY_ERR_IO: it cannot be loaded. FERRY_ERR_INVALID: it is none. */
static ferry_status probe_driver(const char *name)
{
    subprocess_step("while it was loaded");
    const char *reason = "";
    os_library *library = os_library_open(name, &reason);
    if (!library)
        return failure(FERRY_ERR_IO, "%s", reason);

    subprocess_step("while it listed its platforms");
    void *(CL_API_CALL * find)(const char *) =
        (void *(CL_API_CALL *)(const char *))os_library_find(library, "clGetExtensionFunctionAddress");
    const void *address = find ? find("clIcdGetPlatformIDsKHR") : NULL;
    __typeof__(&clGetPlatformIDs) list = NULL;
    memcpy((void *)&list, (const void *)&address, sizeof list);
    if (!list)
        return failure(FERRY_ERR_INVALID, "is no OpenCL driver: it lacks clIcdGetPlatformIDsKHR");

    cl_platform_id platforms[MOST_PLATFORMS];
    cl_uint count = 0;
    /* Drivers that find no hardware refuse with all kinds of codes. */
    if (list(0, NULL, &count) != CL_SUCCESS || count == 0)
        return FERRY_OK;
    count = count < MOST_PLATFORMS ? count : MOST_PLATFORMS;
    const cl_int code = list(count, platforms, NULL);
    ferry_status status =
        code == CL_SUCCESS ? FERRY_OK : failure(FERRY_ERR_DRIVER, "cannot list its platforms (OpenCL error %d)", code);
    for (size_t i = 0; i < count && status == FERRY_OK; i++)
        status = report_platform(platforms[i]);
    return status;
}

static void report_loaders_platforms(void)
{
    os_library *loader = open_loader();
    cl_platform_id platforms[MOST_PLATFORMS];
    cl_uint count = 0;
    if (!loader || FIND(loader, clGetPlatformIDs)(MOST_PLATFORMS, platforms, &count) != CL_SUCCESS)
        return;
    for (size_t i = 0; i < count && i < MOST_PLATFORMS; i++) {
        char name[256] = "";
        FIND(loader, clGetPlatformInfo)(platforms[i], CL_PLATFORM_NAME, sizeof name - 1, name, NULL);
        subprocess_report("platform", "%s", name);
    }
}

static ferry_status probe_devices(void)
{
    subprocess_step("while the loader started them together");
    report_loaders_platforms();
    subprocess_step("while Ferry read their devices");
    size_t count = 0;
    const ferry_device_info *const *devices = ferry_list_devices(&count);
    for (size_t i = 0; i < count; i++)
        subprocess_report("device", "%s (%s, %s %s)", devices[i]->name, ferry_device_kind_name(devices[i]->kind),
                          devices[i]->platform, devices[i]->driver_version);
    const ferry_device_info *chosen = NULL;
    if (!devices || ferry_match_devices(NULL, &chosen, 1) == 0)
        return ferry_last_status();
    subprocess_report("chosen", "%zu", chosen->index);
    return FERRY_OK;
}

static ferry_status run_kernel(ferry_device *device)
{
    static const char source[] = "kernel void square(global uint *x, uint n)\n"
                                 "{\n"
                                 "    const uint i = get_global_id(0);\n"
                                 "    if (i < n)\n"
                                 "        x[i] = x[i] * x[i] + i;\n"
                                 "}\n";
    subprocess_step("while it compiled a kernel");
    ferry_kernel *square = ferry_kernel_get(ferry_build(device, .text = source, .name = "square.cl"), "square");
    if (!square)
        return ferry_last_status();

    subprocess_step("while it ran a kernel");
    static uint32_t values[SAMPLES];
    for (uint32_t i = 0; i < SAMPLES; i++)
        values[i] = i + 2;
    ferry_stream *stream = ferry_stream_create(device);
    ferry_launch(stream, square, ferry_at_least(SAMPLES), ferry_inout(values, SAMPLES), SAMPLES);
    if (ferry_wait(stream) != FERRY_OK)
        return ferry_last_status();
    for (uint32_t i = 0; i < SAMPLES; i++) {
        const uint32_t right = (i + 2) * (i + 2) + i;
        if (values[i] != right)
            return failure(FERRY_ERR_DRIVER, "a kernel gave %u in place of %u", values[i], right);
    }
    return FERRY_OK;
}

static ferry_status probe_kernel(const char *selector)
{
    subprocess_step("while it was opened");
    /* A cached binary would hide a broken compiler. */
    ferry_device *device = ferry_open_with(.selector = selector, .cache_dir = "off");
    if (!device)
        return ferry_last_status();
    const ferry_status status = run_kernel(device);
    if (status != FERRY_OK)
        return status;
    subprocess_step("while it was closed");
    return ferry_close(device);
}

static ferry_status probe_node(const char *path)
{
    subprocess_step("while it was opened");
    os_words reason = {""};
    const os_node_access access = os_node_try(path, &reason);
    subprocess_report("access", "%d", (int)access);
    return access == OS_NODE_OPENS ? FERRY_OK : failure(FERRY_ERR_IO, "cannot be opened (%s)", reason.text);
}

ferry_status perform_probe(const char *probe, const char *subject)
{
    if (strcmp(probe, "loader") == 0)
        return probe_loader();
    if (strcmp(probe, "driver") == 0)
        return probe_driver(subject);
    if (strcmp(probe, "devices") == 0)
        return probe_devices();
    if (strcmp(probe, "kernel") == 0)
        return probe_kernel(subject);
    if (strcmp(probe, "node") == 0)
        return probe_node(subject);
    return usage_failure("there is no probe '%s'", probe);
}

/* What a device says about itself. */
#include "icd/driver/image.h"

#include <string.h>

enum {
    PCI_BUS_INFO_KHR = 0x410F,
    TOPOLOGY_AMD = 0x4037,
    PEER_COUNT_AMD = 0x4088,
    PEERS_AMD = 0x4089
};

device_list devices_from(cl_uint count, const cl_device_id *ids)
{
    device_list devices = {0};
    for (; devices.count < smaller(count, MOST_DEVICES); devices.count++)
        devices.ids[devices.count] = ids[devices.count];
    return devices;
}

bool devices_include(const device_list *devices, cl_uint count, const cl_device_id *ids)
{
    cl_uint found = 0;
    for (cl_uint i = 0; i < count; i++) {
        for (cl_uint j = 0; j < devices->count; j++)
            found += devices->ids[j] == ids[i];
    }
    return found == count;
}

/* Devices at the same position of two platforms are one card. */
static cl_uint bus_of(cl_device_id device)
{
    return 1 + device->position;
}

static cl_int describe_amd(cl_device_id device, cl_device_info name, info_request asked)
{
    const cl_uchar topology[24] = {[0] = 1 /* PCIe */, [21] = (cl_uchar)bus_of(device)};
    cl_device_id peers[MOST_DEVICES];
    cl_uint peer_count = 0;
    for (unsigned i = 0; i < device->platform->device_count; i++) {
        if (i != device->position && device->platform->devices[i].model == device->model)
            peers[peer_count++] = &device->platform->devices[i];
    }
    switch (name) {
    case CL_DEVICE_WAVEFRONT_WIDTH_AMD:
        return ANSWER(asked, cl_uint, (cl_uint)device->model->warp);
    case TOPOLOGY_AMD:
        return answer(asked, topology, sizeof topology);
    case PEER_COUNT_AMD:
        return ANSWER(asked, cl_uint, peer_count);
    case PEERS_AMD:
        return answer(asked, (const void *)peers, peer_count * sizeof(cl_device_id));
    default:
        return CL_INVALID_VALUE;
    }
}

static cl_int describe_nvidia(const model *limits, cl_device_info name, info_request asked)
{
    switch (name) {
    case CL_DEVICE_WARP_SIZE_NV:
        return ANSWER(asked, cl_uint, (cl_uint)limits->warp);
    case CL_DEVICE_COMPUTE_CAPABILITY_MAJOR_NV:
        return ANSWER(asked, cl_uint, 9);
    case CL_DEVICE_COMPUTE_CAPABILITY_MINOR_NV:
        return ANSWER(asked, cl_uint, 0);
    default:
        return CL_INVALID_VALUE;
    }
}

static cl_int describe_optional(cl_device_id device, cl_device_info name, info_request asked)
{
    const model *limits = device->model;
    const bool is_version_3 = strstr(limits->version, "3.0") != NULL;
    if (image_describe_limit(limits, name, asked) == CL_SUCCESS)
        return CL_SUCCESS;
    if (name == PCI_BUS_INFO_KHR && model_has(limits, "cl_khr_pci_bus_info"))
        return ANSWER(asked, cl_uint, 0, bus_of(device), 0, 0);
    if (name == CL_DEVICE_SVM_CAPABILITIES && is_version_3)
        return ANSWER(asked, cl_device_svm_capabilities, 0);
    if (name == CL_DEVICE_MAX_NUM_SUB_GROUPS && is_version_3)
        return ANSWER(asked, cl_uint, 0);
    if (name == CL_DEVICE_IL_VERSION && is_version_3)
        return answer_text(asked, "");
    if (model_has(limits, "cl_nv_device_attribute_query"))
        return describe_nvidia(limits, name, asked);
    return model_has(limits, "cl_amd_device_attribute_query") ? describe_amd(device, name, asked) : CL_INVALID_VALUE;
}

static cl_int describe_limit(cl_device_id device, cl_device_info name, info_request asked)
{
    const model *limits = device->model;
    switch (name) {
    case CL_DEVICE_MAX_COMPUTE_UNITS:
        return ANSWER(asked, cl_uint, limits->compute_units);
    case CL_DEVICE_MAX_CLOCK_FREQUENCY:
        return ANSWER(asked, cl_uint, 1000);
    case CL_DEVICE_GLOBAL_MEM_SIZE:
        return ANSWER(asked, cl_ulong, limits->memory_bytes);
    case CL_DEVICE_MAX_MEM_ALLOC_SIZE:
        return ANSWER(asked, cl_ulong, limits->largest_buffer);
    case CL_DEVICE_LOCAL_MEM_SIZE:
        return ANSWER(asked, cl_ulong, limits->local_bytes);
    case CL_DEVICE_MAX_CONSTANT_BUFFER_SIZE:
        return ANSWER(asked, cl_ulong, limits->constant_bytes);
    case CL_DEVICE_MAX_CONSTANT_ARGS:
        return ANSWER(asked, cl_uint, MOST_CONSTANT_POINTERS);
    case CL_DEVICE_MAX_PARAMETER_SIZE:
        return ANSWER(asked, size_t, MOST_ARGUMENT_BYTES);
    case CL_DEVICE_GLOBAL_MEM_CACHE_SIZE:
        return ANSWER(asked, cl_ulong, MIB);
    case CL_DEVICE_MAX_WORK_GROUP_SIZE:
        return ANSWER(asked, size_t, limits->block_threads);
    case CL_DEVICE_MAX_WORK_ITEM_DIMENSIONS:
        return ANSWER(asked, cl_uint, 3);
    case CL_DEVICE_MAX_WORK_ITEM_SIZES:
        return ANSWER(asked, size_t, limits->block_threads, limits->block_threads, limits->block_depth);
    case CL_DEVICE_MEM_BASE_ADDR_ALIGN:
        return ANSWER(asked, cl_uint, (cl_uint)limits->alignment * 8);
    case CL_DEVICE_ADDRESS_BITS:
        return ANSWER(asked, cl_uint, (cl_uint)sizeof(size_t) * 8);
    default:
        return describe_optional(device, name, asked);
    }
}

static cl_int get_device_info(cl_device_id device, cl_device_info name, size_t room, void *value, size_t *bytes)
{
    LOCK_UNTIL_RETURN;
    const info_request asked = info_request_of(room, value, bytes);
    if (call_fails("clGetDeviceInfo"))
        return CL_OUT_OF_RESOURCES;
    switch (name) {
    case CL_DEVICE_NAME:
        return answer_text(asked, device->model->name);
    case CL_DEVICE_VENDOR:
        return answer_text(asked, "Ferry");
    case CL_DRIVER_VERSION:
        return answer_text(asked, driver_version());
    case CL_DEVICE_VERSION:
        return answer_text(asked, device->model->version);
    case CL_DEVICE_OPENCL_C_VERSION:
        return answer_text(asked, "OpenCL C 1.2");
    case CL_DEVICE_PROFILE:
        return answer_text(asked, "FULL_PROFILE");
    case CL_DEVICE_EXTENSIONS:
        return answer_text(asked, device->model->extensions);
    case CL_DEVICE_PLATFORM:
        return ANSWER(asked, cl_platform_id, device->platform);
    case CL_DEVICE_TYPE:
        return ANSWER(asked, cl_device_type, CL_DEVICE_TYPE_GPU);
    case CL_DEVICE_HOST_UNIFIED_MEMORY:
        return ANSWER(asked, cl_bool, device->model->shares_host_memory);
    case CL_DEVICE_AVAILABLE:
    case CL_DEVICE_COMPILER_AVAILABLE:
    case CL_DEVICE_ENDIAN_LITTLE:
    case CL_DEVICE_NATIVE_VECTOR_WIDTH_FLOAT:
        return ANSWER(asked, cl_uint, 1);
    default:
        return describe_limit(device, name, asked);
    }
}

static cl_int keep_device(cl_device_id device)
{
    (void)device;
    return CL_SUCCESS;
}

void device_add_calls(void)
{
    dispatch.clGetDeviceInfo = get_device_info;
    dispatch.clRetainDevice = keep_device;
    dispatch.clReleaseDevice = keep_device;
}

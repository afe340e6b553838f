#include "driver/capabilities.h"

#include "base/error.h"
#include "base/numbers.h"
#include "base/text.h"
#include "driver/codes.h"
#include "driver/retarget.h"
#include "os/numa.h"

#include <stdlib.h>
#include <string.h>

/* A run of queries that remembers its first failure, so that it is checked once. */
typedef struct {
    hardware *device;
    cl_int code;
} reader;

typedef enum {
    OF_DEVICE,
    OF_PLATFORM
} subject;

static bool try_query(const reader *from, cl_device_info name, void *value, size_t bytes)
{
    return cl.GetDeviceInfo(from->device->id, name, bytes, value, NULL) == CL_SUCCESS;
}

static void query(reader *from, cl_device_info name, void *value, size_t bytes)
{
    if (from->code == CL_SUCCESS)
        from->code = cl.GetDeviceInfo(from->device->id, name, bytes, value, NULL);
}

static unsigned query_uint(reader *from, cl_device_info name)
{
    cl_uint value = 0;
    query(from, name, &value, sizeof value);
    return value;
}

static size_t query_ulong(reader *from, cl_device_info name)
{
    cl_ulong value = 0;
    query(from, name, &value, sizeof value);
    return value < SIZE_MAX ? (size_t)value : SIZE_MAX;
}

static cl_int ask(const hardware *device, subject about, cl_uint name, size_t bytes, char *value, size_t *needed)
{
    return about == OF_PLATFORM ? cl.GetPlatformInfo(device->platform, name, bytes, value, needed)
                                : cl.GetDeviceInfo(device->id, name, bytes, value, needed);
}

static void trim(char *words)
{
    const size_t lead = strspn(words, " ");
    size_t length = strlen(words + lead);
    while (length > 0 && words[lead + length - 1] == ' ')
        length--;
    memmove(words, words + lead, length);
    words[length] = '\0';
}

static char *query_string(reader *from, subject about, cl_uint name)
{
    size_t bytes = 0;
    if (from->code == CL_SUCCESS)
        from->code = ask(from->device, about, name, 0, NULL, &bytes);
    if (from->code != CL_SUCCESS)
        return NULL;
    char *value = calloc(bytes + 1, 1);
    from->code = value ? ask(from->device, about, name, bytes, value, NULL) : CL_OUT_OF_HOST_MEMORY;
    if (value)
        trim(value);
    return value;
}

static void read_names(reader *from)
{
    ferry_device_info *info = &from->device->info;
    info->name = query_string(from, OF_DEVICE, CL_DEVICE_NAME);
    info->vendor = query_string(from, OF_DEVICE, CL_DEVICE_VENDOR);
    info->driver_version = query_string(from, OF_DEVICE, CL_DRIVER_VERSION);
    info->opencl_version = query_string(from, OF_DEVICE, CL_DEVICE_VERSION);
    info->extensions = query_string(from, OF_DEVICE, CL_DEVICE_EXTENSIONS);
    info->platform = query_string(from, OF_PLATFORM, CL_PLATFORM_NAME);
    from->device->platform_version = query_string(from, OF_PLATFORM, CL_PLATFORM_VERSION);
}

/* "OpenCL 3.0 CUDA" gives 300. */
static unsigned parse_version(const char *words)
{
    size_t major = 0;
    size_t minor = 0;
    words += strcspn(words, "0123456789");
    if (!text_read_size(&words, &major) || *words++ != '.' || !text_read_size(&words, &minor))
        return 0;
    return (unsigned)(major * 100 + minor * 10);
}

static void read_limits(reader *from)
{
    ferry_device_info *info = &from->device->info;
    info->compute_units = (unsigned)larger(1, query_uint(from, CL_DEVICE_MAX_COMPUTE_UNITS));
    info->clock_mhz = query_uint(from, CL_DEVICE_MAX_CLOCK_FREQUENCY);
    info->memory_bytes = query_ulong(from, CL_DEVICE_GLOBAL_MEM_SIZE);
    info->largest_allocation = query_ulong(from, CL_DEVICE_MAX_MEM_ALLOC_SIZE);
    info->local_memory_bytes = query_ulong(from, CL_DEVICE_LOCAL_MEM_SIZE);
    info->constant_memory_bytes = query_ulong(from, CL_DEVICE_MAX_CONSTANT_BUFFER_SIZE);
    info->cache_bytes = query_ulong(from, CL_DEVICE_GLOBAL_MEM_CACHE_SIZE);
    info->float_vector_width = query_uint(from, CL_DEVICE_NATIVE_VECTOR_WIDTH_FLOAT);
    query(from, CL_DEVICE_MAX_WORK_GROUP_SIZE, &info->max_block_threads, sizeof info->max_block_threads);

    size_t block[16] = {0}; /* a device may have more than three dimensions */
    query(from, CL_DEVICE_MAX_WORK_ITEM_SIZES, block, sizeof block);
    memcpy(info->max_block, block, sizeof info->max_block);

    from->device->address_bits = query_uint(from, CL_DEVICE_ADDRESS_BITS);
    from->device->max_constant_arguments = query_uint(from, CL_DEVICE_MAX_CONSTANT_ARGS);
    query(from, CL_DEVICE_MAX_PARAMETER_SIZE, &from->device->max_argument_bytes, sizeof(size_t));
}

static size_t query_size(reader *from, cl_device_info name)
{
    size_t value = 0;
    query(from, name, &value, sizeof value);
    return value;
}

static void read_images(reader *from)
{
    ferry_device_info *info = &from->device->info;
    info->has_images = query_uint(from, CL_DEVICE_IMAGE_SUPPORT);
    if (!info->has_images)
        return;
    info->max_image_side[0] = query_size(from, CL_DEVICE_IMAGE_MAX_BUFFER_SIZE);
    info->max_image_side[1] =
        smaller(query_size(from, CL_DEVICE_IMAGE2D_MAX_WIDTH), query_size(from, CL_DEVICE_IMAGE2D_MAX_HEIGHT));
    info->max_image_side[2] =
        smaller(smaller(query_size(from, CL_DEVICE_IMAGE3D_MAX_WIDTH), query_size(from, CL_DEVICE_IMAGE3D_MAX_HEIGHT)),
                query_size(from, CL_DEVICE_IMAGE3D_MAX_DEPTH));
    from->device->max_written_images = query_uint(from, CL_DEVICE_MAX_WRITE_IMAGE_ARGS);
    from->device->max_samplers = query_uint(from, CL_DEVICE_MAX_SAMPLERS);
}

static void read_kind(reader *from)
{
    hardware *device = from->device;
    cl_device_type type = 0;
    query(from, CL_DEVICE_TYPE, &type, sizeof type);
    device->quirks = quirks_of(device->info.platform, device->info.driver_version, (type & CL_DEVICE_TYPE_CPU) != 0);

    cl_bool unified = CL_FALSE; /* deprecated since 2.0, so a driver may not answer */
    try_query(from, CL_DEVICE_HOST_UNIFIED_MEMORY, &unified, sizeof unified);

    if (device->quirks->is_simulator)
        device->info.kind = FERRY_SIMULATOR;
    else if (type & CL_DEVICE_TYPE_GPU)
        device->info.kind = unified ? FERRY_INTEGRATED_GPU : FERRY_DISCRETE_GPU;
    else
        device->info.kind = type & CL_DEVICE_TYPE_CPU ? FERRY_CPU : FERRY_ACCELERATOR;
    device->info.shares_host_memory = unified || device->info.kind == FERRY_CPU;
}

static bool has_extension(const reader *from, const char *name)
{
    return text_has_word(from->device->info.extensions, name);
}

/* In OpenCL 3.0 the version promises nothing: sub-groups are a feature that a device may lack. */
static bool has_sub_groups(const reader *from)
{
    cl_uint sub_groups = 0;
    if (from->device->version >= 300)
        try_query(from, CL_DEVICE_MAX_NUM_SUB_GROUPS, &sub_groups, sizeof sub_groups);
    return sub_groups > 0 || has_extension(from, "cl_khr_subgroups") || has_extension(from, "cl_intel_subgroups");
}

/* No driver tells. Intel's GPUs give a sub-group 128 registers of 32 bytes, which the 16 threads of <ferry/warp.h>
 * share. */
static unsigned count_thread_registers(const reader *from)
{
    const ferry_device_kind kind = from->device->info.kind;
    if (kind != FERRY_DISCRETE_GPU && kind != FERRY_INTEGRATED_GPU)
        return 0;
    if (has_extension(from, "cl_nv_device_attribute_query"))
        return 255;
    if (has_extension(from, "cl_amd_device_attribute_query"))
        return 256;
    return has_extension(from, "cl_intel_subgroups") ? 64 : 0;
}

static void read_features(reader *from)
{
    ferry_device_info *info = &from->device->info;
    info->has_f64 = has_extension(from, "cl_khr_fp64");
    info->has_f16 = has_extension(from, "cl_khr_fp16");
    cl_device_fp_config floats = 0;
    try_query(from, CL_DEVICE_SINGLE_FP_CONFIG, &floats, sizeof floats);
    info->exact_division_option =
        floats & CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT ? "-cl-fp32-correctly-rounded-divide-sqrt" : "";
    info->has_forward_progress = from->device->quirks->has_forward_progress;
    info->takes_null_buffers = !from->device->quirks->mishandles_null_buffers;
    info->crashes_on_conditional_arguments = from->device->quirks->crashes_on_conditional_arguments;
    info->emulates_gpu = from->device->quirks->emulates_gpu;
    info->thread_registers = count_thread_registers(from);
    info->warp_ops = has_sub_groups(from) ? FERRY_WARP_SUB_GROUPS : FERRY_WARP_NONE;

    if (has_extension(from, "cl_nv_device_attribute_query")) {
        info->warp_size = query_uint(from, CL_DEVICE_WARP_SIZE_NV);
        if (from->device->quirks->has_inline_ptx) {
            info->warp_ops = FERRY_WARP_PTX;
            info->ptx_architecture = 10 * query_uint(from, CL_DEVICE_COMPUTE_CAPABILITY_MAJOR_NV);
            info->ptx_architecture += query_uint(from, CL_DEVICE_COMPUTE_CAPABILITY_MINOR_NV);
        }
    } else if (has_extension(from, "cl_amd_device_attribute_query") && info->kind != FERRY_CPU) {
        try_query(from, CL_DEVICE_WAVEFRONT_WIDTH_AMD, &info->warp_size, sizeof info->warp_size);
    }
}

/* Plain sub-groups have no shuffle, and no width that is known when a kernel compiles. */
static void read_shuffles(const reader *from)
{
    ferry_device_info *info = &from->device->info;
    info->shuffle_option = "";
    if (info->warp_ops == FERRY_WARP_PTX)
        info->shuffle_threads = 32;
    if (info->warp_ops != FERRY_WARP_SUB_GROUPS)
        return;
    const bool is_intels = has_extension(from, "cl_intel_subgroups");
    const bool can_shuffle =
        has_extension(from, "cl_khr_subgroup_shuffle") || has_extension(from, "cl_amd_device_attribute_query");
    if (is_intels && has_extension(from, "cl_intel_required_subgroup_size"))
        info->shuffle_threads = 16;
    else if (can_shuffle && (info->warp_size == 16 || info->warp_size == 32 || info->warp_size == 64))
        info->shuffle_threads = info->warp_size;
    /* Only Intel's extension exists in OpenCL C 1.2. */
    if (info->shuffle_threads > 0 && !is_intels)
        info->shuffle_option = from->device->version >= 300 ? "-cl-std=CL3.0" : "-cl-std=CL2.0";
}

static void read_ptx_features(ferry_device_info *info)
{
    info->register_limit_option = info->warp_ops == FERRY_WARP_PTX ? "-cl-nv-maxrregcount=" : "";
    info->has_async_copy = info->ptx_architecture >= 80;
    info->has_f64_matrix_units = info->ptx_architecture >= 90;
    info->has_half_matrix_units = info->ptx_architecture >= 80;
    info->extended_local_bytes = retarget_local_bytes(info);
}

static void read_sharing(const reader *from)
{
    hardware *device = from->device;
    cl_device_svm_capabilities svm = 0;
    if (device->version >= 200 && cl.SVMAlloc && cl.SVMFree)
        try_query(from, CL_DEVICE_SVM_CAPABILITIES, &svm, sizeof svm);
    if (has_extension(from, "cl_nv_create_buffer")) {
        const void *function = cl.GetExtensionFunctionAddressForPlatform(device->platform, "clCreateBufferNV");
        memcpy(&device->create_located_buffer, &function, sizeof function);
    }

    device->takes_svm_pointers = (svm & CL_DEVICE_SVM_COARSE_GRAIN_BUFFER) && cl.SetKernelArgSVMPointer;
    if (has_extension(from, "cl_ext_buffer_device_address") && cl.CreateBufferWithProperties) {
        const void *function =
            cl.GetExtensionFunctionAddressForPlatform(device->platform, "clSetKernelArgDevicePointerEXT");
        memcpy(&device->set_device_address, &function, sizeof function);
    }
    device->info.uses_host_memory_in_place =
        device->info.shares_host_memory && device->quirks->uses_host_memory_in_place && device->takes_svm_pointers;

    const unsigned first_with_system_scope = 70;
    if (device->quirks->uses_host_memory_in_place) {
        device->zero_copy = ZERO_COPY_IN_PLACE;
        device->info.has_flags = true;
    } else if (device->create_located_buffer) {
        device->zero_copy = ZERO_COPY_LOCATED_BUFFER;
        device->info.has_flags = device->info.ptx_architecture >= first_with_system_scope;
    } else if (svm & CL_DEVICE_SVM_FINE_GRAIN_BUFFER) {
        device->zero_copy = ZERO_COPY_SVM;
        device->info.has_flags = (svm & CL_DEVICE_SVM_ATOMICS) != 0;
    }
    device->info.has_zero_copy = device->zero_copy != ZERO_COPY_NONE;
}

static void format_pci_address(const reader *from, text *address)
{
    const cl_device_info pci_bus_info_khr = 0x410F; /* missing from older headers, like the next */
    const cl_device_info topology_amd = 0x4037;
    cl_uint pci[4];
    struct {
        cl_uint type;
        cl_uchar unused[17];
        cl_uchar bus, device, function;
    } topology;
    const cl_uint topology_is_pcie = 1;

    if (has_extension(from, "cl_khr_pci_bus_info") && try_query(from, pci_bus_info_khr, pci, sizeof pci))
        text_format(address, "%04x:%02x:%02x.%x", pci[0], pci[1], pci[2], pci[3]);
    else if (has_extension(from, "cl_amd_device_attribute_query") &&
             try_query(from, topology_amd, &topology, sizeof topology) && topology.type == topology_is_pcie)
        text_format(address, "0000:%02x:%02x.%x", topology.bus, topology.device, topology.function);
    else
        text_add(address, "");
}

static void read_identity(reader *from)
{
    hardware *device = from->device;
    device->has_uuid = has_extension(from, "cl_khr_device_uuid") &&
                       try_query(from, CL_DEVICE_UUID_KHR, device->uuid, sizeof device->uuid);
    text address = {0};
    format_pci_address(from, &address);
    device->info.pci_address = address.characters;
    device->info.numa_node = os_node_of_pci_device(text_view(&address));
    if (address.failed)
        from->code = CL_OUT_OF_HOST_MEMORY;
}

static ferry_status read_all(reader *from)
{
    hardware *device = from->device;
    read_names(from);
    const bool available = query_uint(from, CL_DEVICE_AVAILABLE);
    const bool has_compiler = query_uint(from, CL_DEVICE_COMPILER_AVAILABLE);
    const bool is_little_endian = query_uint(from, CL_DEVICE_ENDIAN_LITTLE);
    if (from->code != CL_SUCCESS)
        return driver_error(from->code, "describe a device");

    device->version = parse_version(device->info.opencl_version);
    if (device->version < 120)
        return error_set(FERRY_ERR_UNSUPPORTED, "%s offers %s, and Ferry needs 1.2", device->info.name,
                         device->info.opencl_version);
    if (!available || !has_compiler)
        return error_set(FERRY_ERR_UNSUPPORTED, "%s %s", device->info.name,
                         available ? "has no compiler" : "is not available");
    /* OpenCL converts neither buffers nor arguments. */
    if (is_little_endian != (__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__))
        return error_set(FERRY_ERR_UNSUPPORTED, "%s has another byte order than the host", device->info.name);

    read_kind(from);
    if (!quirks_set_compiler(device->quirks))
        return error_out_of_host_memory();
    read_limits(from);
    read_images(from);
    read_features(from);
    read_shuffles(from);
    read_ptx_features(&device->info);
    read_sharing(from);
    read_identity(from);
    device->neighbours = neighbours_read(device->platform, device->id, device->info.extensions);
    return driver_check(from->code, "describe a device");
}

ferry_status hardware_read(hardware *device, cl_platform_id platform, cl_device_id id)
{
    *device = (hardware){.platform = platform, .id = id};
    const ferry_status status = read_all(&(reader){.device = device});
    if (status != FERRY_OK)
        hardware_free(device);
    return status;
}

void hardware_free(hardware *device)
{
    const ferry_device_info *info = &device->info;
    const char *const strings[] = {info->name,           info->vendor,     info->platform,    info->driver_version,
                                   info->opencl_version, info->extensions, info->pci_address, device->platform_version};
    for (size_t i = 0; i < COUNT_OF(strings); i++)
        free((char *)strings[i]);
}

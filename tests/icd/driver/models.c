#include "icd/driver/models.h"

#include "base/numbers.h"

#include <string.h>

#define OF_EVERY_DEVICE                                                     \
    "cl_khr_byte_addressable_store cl_khr_global_int32_base_atomics "       \
    "cl_khr_global_int32_extended_atomics cl_khr_local_int32_base_atomics " \
    "cl_khr_local_int32_extended_atomics"
#define LONG_ATOMICS " cl_khr_int64_base_atomics cl_khr_int64_extended_atomics"
#define ONLY_DESCRIBED \
    .memory_bytes = 4 * GIB, .largest_buffer = GIB, .constant_bytes = 64 * KIB, .block_depth = 64, .alignment = 512

static const model models[] = {
    {
        .word = "discrete",
        .name = "Strict discrete GPU",
        .version = "OpenCL 3.0 strict",
        .extensions = OF_EVERY_DEVICE LONG_ATOMICS " cl_khr_fp64 cl_khr_pci_bus_info",
        .compute_units = 4,
        .memory_bytes = 4 * GIB,
        .largest_buffer = GIB,
        .local_bytes = 48 * KIB,
        .constant_bytes = 64 * KIB,
        .block_threads = 1024,
        .block_depth = 64,
        .warp = 32,
        .alignment = 512,
        .image_side = 32768,
    },
    {
        .word = "amd",
        .name = "Strict model of an AMD card",
        .version = "OpenCL 1.2 strict",
        .extensions = OF_EVERY_DEVICE LONG_ATOMICS " cl_khr_fp64 cl_amd_device_attribute_query cl_amd_copy_buffer_p2p",
        .moved_private_bytes = 24,
        .compute_units = 4,
        .memory_bytes = 4 * GIB,
        .largest_buffer = 3 * GIB,
        .local_bytes = 64 * KIB,
        .constant_bytes = 3 * GIB,
        .block_threads = 256,
        .block_depth = 256,
        .warp = 64,
        .alignment = 256,
        .image_side = 16384,
    },
    {
        .word = "intel",
        .name = "Strict model of an Intel integrated GPU",
        .version = "OpenCL 3.0 strict",
        .extensions = OF_EVERY_DEVICE LONG_ATOMICS " cl_khr_pci_bus_info",
        .shares_host_memory = true,
        .compute_units = 8,
        .memory_bytes = 4 * GIB,
        .largest_buffer = 2 * GIB,
        .local_bytes = 64 * KIB,
        .constant_bytes = 2 * GIB,
        .block_threads = 512,
        .block_depth = 512,
        .warp = 16,
        .alignment = 128,
        .image_side = 16384,
    },
    {
        .word = "m1",
        .name = "Strict model of an Apple M1",
        .version = "OpenCL 1.2 strict",
        .extensions = OF_EVERY_DEVICE,
        .shares_host_memory = true,
        .compute_units = 8,
        .memory_bytes = 4 * GIB,
        .largest_buffer = GIB,
        .local_bytes = 32 * KIB,
        .constant_bytes = GIB,
        .block_threads = 256,
        .block_depth = 256,
        .warp = 32,
        .alignment = 4096,
        .image_side = 16384,
    },
    {
        .word = "minimal",
        .name = "Strict minimal device",
        .version = "OpenCL 1.2 strict",
        .extensions = OF_EVERY_DEVICE,
        .compute_units = 1,
        .memory_bytes = 512 * MIB,
        .largest_buffer = 128 * MIB,
        .local_bytes = 32 * KIB,
        .constant_bytes = 64 * KIB,
        .block_threads = 128,
        .block_depth = 64,
        .warp = 1,
        .alignment = 128,
    },
    /* pocl 3 can run neither the sub-groups nor the PTX of these. tests/compilers/ records what is built for them. */
    {
        .word = "gfx90a",
        .name = "Strict model of AMD's MI210",
        .version = "OpenCL 2.0 strict",
        .extensions = OF_EVERY_DEVICE LONG_ATOMICS " cl_khr_fp64 cl_khr_subgroups cl_amd_device_attribute_query",
        .compute_units = 104,
        .local_bytes = 64 * KIB,
        .block_threads = 256,
        .warp = 64,
        ONLY_DESCRIBED,
    },
    {
        .word = "gfx1100",
        .name = "Strict model of AMD's RX 7900",
        .version = "OpenCL 2.0 strict",
        .extensions = OF_EVERY_DEVICE LONG_ATOMICS " cl_khr_fp64 cl_khr_subgroups cl_amd_device_attribute_query",
        .compute_units = 48,
        .local_bytes = 64 * KIB,
        .block_threads = 256,
        .warp = 32,
        ONLY_DESCRIBED,
    },
    {
        .word = "dg2",
        .name = "Strict model of Intel's Arc A770",
        .version = "OpenCL 3.0 strict",
        .extensions =
            OF_EVERY_DEVICE LONG_ATOMICS " cl_khr_subgroups cl_intel_subgroups cl_intel_required_subgroup_size",
        .compute_units = 512,
        .local_bytes = 64 * KIB,
        .block_threads = 1024,
        .warp = 16,
        ONLY_DESCRIBED,
    },
    {
        .word = "sm_90",
        .name = "Strict model of NVIDIA's H100",
        .platform = "Strict model of NVIDIA CUDA",
        .version = "OpenCL 3.0 strict",
        .extensions = OF_EVERY_DEVICE LONG_ATOMICS " cl_khr_fp64 cl_nv_device_attribute_query",
        .compute_units = 132,
        .local_bytes = 48 * KIB,
        .block_threads = 1024,
        .warp = 32,
        ONLY_DESCRIBED,
    },
};

const model *model_named(const char *word)
{
    for (size_t i = 0; i < COUNT_OF(models); i++) {
        if (strcmp(models[i].word, word) == 0)
            return &models[i];
    }
    return NULL;
}

bool model_has(const model *limits, const char *extension)
{
    return strstr(limits->extensions, extension) != NULL;
}

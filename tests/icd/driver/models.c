#include "icd/driver/models.h"

#include "base/numbers.h"

#include <string.h>

#define OF_EVERY_DEVICE                                                     \
    "cl_khr_byte_addressable_store cl_khr_global_int32_base_atomics "       \
    "cl_khr_global_int32_extended_atomics cl_khr_local_int32_base_atomics " \
    "cl_khr_local_int32_extended_atomics"
#define LONG_ATOMICS " cl_khr_int64_base_atomics cl_khr_int64_extended_atomics"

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

#include "vendors.h"

#include <stdio.h>
#include <string.h>

const package loader_package = {
    {"an OpenCL ICD loader, such as ocl-icd", "ocl-icd-libopencl1", "ocl-icd-libopencl1", "ocl-icd", "ocl-icd"}};
const package cpu_package = {
    {"pocl, which runs kernels on the CPU", "pocl-opencl-icd", "pocl-opencl-icd", "pocl", "pocl"}};

const vendor vendors[VENDOR_COUNT] = {
    [VENDOR_NVIDIA] =
        {
            .name = "NVIDIA",
            .pci_id = 0x10de,
            .library_mark = "nvidia-opencl",
            .libraries = {"libnvidia-opencl.so.1"},
            .icd_file = "nvidia.icd",
            .module = "nvidia",
            .nodes = {"/dev/nvidiactl", "/dev/nvidia-uvm", "/dev/nvidia*"},
            .container_options = "--gpus all -e NVIDIA_DRIVER_CAPABILITIES=compute,utility",
            .hiding_variable = "CUDA_VISIBLE_DEVICES",
            .runtime = {{"NVIDIA's driver with its OpenCL library", "nvidia-opencl-icd",
                         "\"libnvidia-compute-$(cut -d. -f1 /sys/module/nvidia/version)\"", "xorg-x11-drv-nvidia-cuda",
                         "opencl-nvidia"}},
        },
    [VENDOR_AMD] =
        {
            .name = "AMD",
            .pci_id = 0x1002,
            .library_mark = "amdocl",
            .libraries = {"libamdocl64.so", "/opt/rocm/lib/libamdocl64.so", "/opt/rocm/opencl/lib/libamdocl64.so"},
            .icd_file = "amdocl64.icd",
            .module = "amdgpu",
            .nodes = {"/dev/kfd", "/dev/dri/renderD*"},
            .container_options = "--device /dev/kfd --device /dev/dri",
            .hiding_variable = "ROCR_VISIBLE_DEVICES",
            .mesa_driver = "radeonsi",
            .runtime = {{"ROCm's OpenCL runtime, or Mesa's", "mesa-opencl-icd", "mesa-opencl-icd", "rocm-opencl",
                         "rocm-opencl-runtime"}},
        },
    [VENDOR_INTEL] =
        {
            .name = "Intel",
            .pci_id = 0x8086,
            .library_mark = "igdrcl",
            .libraries = {"/usr/lib/x86_64-linux-gnu/intel-opencl/libigdrcl.so", "/usr/lib64/intel-opencl/libigdrcl.so",
                          "/usr/lib/intel-opencl/libigdrcl.so"},
            .icd_file = "intel.icd",
            .module = "i915",
            .nodes = {"/dev/dri/renderD*"},
            .container_options = "--device /dev/dri",
            .hiding_variable = "ZE_AFFINITY_MASK",
            .mesa_driver = "iris",
            .runtime = {{"Intel's compute runtime", "intel-opencl-icd", "intel-opencl-icd", "intel-compute-runtime",
                         "intel-compute-runtime"}},
        },
};

vendor_id vendor_with_pci_id(unsigned long pci_id)
{
    vendor_id id = 0;
    while (id < VENDOR_COUNT && vendors[id].pci_id != pci_id)
        id++;
    return id;
}

vendor_id vendor_of_library(const char *library)
{
    const char *slash = strrchr(library, '/');
    vendor_id id = 0;
    while (id < VENDOR_COUNT && !strstr(slash ? slash : library, vendors[id].library_mark))
        id++;
    return id;
}

distribution distribution_of(const char *release)
{
    static const char *const ids[DISTRIBUTION_COUNT] = {NULL, "debian", "ubuntu", "fedora", "arch"};
    distribution found = DISTRIBUTION_OTHER;
    for (const char *line = release; *line; line += strcspn(line, "\n"), line += *line == '\n') {
        if (strncmp(line, "ID=", 3) != 0 && strncmp(line, "ID_LIKE=", 8) != 0)
            continue;
        char names[128];
        snprintf(names, sizeof names, "%.*s", (int)strcspn(line, "\n"), line);
        /* Ubuntu is also like Debian, so the later one wins. */
        for (distribution system = found + 1; system < DISTRIBUTION_COUNT; system++)
            found = strstr(names, ids[system]) ? system : found;
    }
    return found;
}

const char *installer_of(distribution system)
{
    static const char *const commands[DISTRIBUTION_COUNT] = {"install", "apt install", "apt install", "dnf install",
                                                             "pacman -S"};
    return commands[system];
}

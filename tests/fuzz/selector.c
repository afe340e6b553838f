/* A selector is refused, or chooses devices that exist, each once and the best first. */
#include "device/selector.h"
#include "base/numbers.h"
#include "fuzz.h"

static ferry_device_info described(ferry_device_kind kind, const char *name, const char *vendor)
{
    return (ferry_device_info){
        .kind = kind, .name = name, .vendor = vendor, .platform = vendor, .opencl_version = "OpenCL 3.0"};
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    const ferry_device_info infos[] = {
        described(FERRY_DISCRETE_GPU, "H100", "NVIDIA"),
        described(FERRY_DISCRETE_GPU, "gfx90a:xnack-", "AMD"),
        described(FERRY_INTEGRATED_GPU, "Iris Xe", "Intel"),
        described(FERRY_CPU, "", "Intel"),
    };
    const ferry_device_info *const machine[] = {&infos[0], &infos[1], &infos[2], &infos[3]};

    char *selector = string_of(data, size);
    selection chosen;
    const ferry_status status = selector_match(selector, machine, COUNT_OF(machine), &chosen);
    HOLDS(status == FERRY_OK || status == FERRY_ERR_INVALID || status == FERRY_ERR_NO_DEVICE);
    HOLDS(status != FERRY_OK || chosen.count > 0);
    for (size_t i = 0; i < chosen.count; i++)
        HOLDS(chosen.indices[i] < COUNT_OF(machine) && (i == 0 || chosen.indices[i] > chosen.indices[i - 1]));
    free(selector);
    return 0;
}

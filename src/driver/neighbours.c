#include "driver/neighbours.h"

#include "base/text.h"

#include <string.h>

neighbour_list neighbours_read(cl_platform_id platform, cl_device_id id, const char *extensions)
{
    const cl_device_info count_query = 0x4088; /* both are missing from Khronos's headers */
    const cl_device_info list_query = 0x4089;
    neighbour_list found = {0};
    /* The driver refuses to list no devices, and to say how much room a list needs. */
    if (!text_has_word(extensions, "cl_amd_copy_buffer_p2p") ||
        cl.GetDeviceInfo(id, count_query, sizeof found.count, &found.count, NULL) != CL_SUCCESS || found.count == 0 ||
        found.count > MAX_NEIGHBOURS ||
        cl.GetDeviceInfo(id, list_query, found.count * sizeof(cl_device_id), found.ids, NULL) != CL_SUCCESS)
        return (neighbour_list){0};

    void *function = cl.GetExtensionFunctionAddressForPlatform(platform, "clEnqueueCopyBufferP2PAMD");
    memcpy(&found.enqueue_copy, &function, sizeof function);
    return function ? found : (neighbour_list){0};
}

bool neighbours_include(const neighbour_list *neighbours, cl_device_id id)
{
    for (cl_uint i = 0; i < neighbours->count; i++) {
        if (neighbours->ids[i] == id)
            return true;
    }
    return false;
}

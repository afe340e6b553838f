/* For FERRY_OPENCL_LIBRARY: the system's loader, which it links, except that MOCK_LAUNCH breaks launches.
 * "drop" runs nothing, "crash" and "hang" never return, and "refuse" fails. */
#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>

#include <dlfcn.h>
#include <signal.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static bool behaves(const char *word)
{
    const char *chosen = getenv("MOCK_LAUNCH");
    return chosen && strcmp(chosen, word) == 0;
}

/* NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name): the header's names differ between releases */
cl_int clEnqueueNDRangeKernel(cl_command_queue queue, cl_kernel kernel, cl_uint rank, const size_t *offset,
                              const size_t *grid, const size_t *block, cl_uint count, const cl_event *after,
                              cl_event *event)
{
    if (behaves("crash"))
        raise(SIGKILL);
    while (behaves("hang"))
        pause();
    if (behaves("refuse"))
        return CL_INVALID_OPERATION;
    if (behaves("drop"))
        return clEnqueueMarkerWithWaitList(queue, count, after, event);
    __typeof__(&clEnqueueNDRangeKernel) real = NULL;
    const void *address = dlsym(RTLD_NEXT, "clEnqueueNDRangeKernel");
    memcpy((void *)&real, (const void *)&address, sizeof real);
    return real(queue, kernel, rank, offset, grid, block, count, after, event);
}

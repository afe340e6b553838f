/* Flags: the host and one running kernel take turns on mapped memory. */
#include "finish.h"

/* Each flag has a cache line to itself. */
typedef struct {
    uint32_t asked, padding[31];
    uint32_t answered, more_padding[31];
    uint32_t number;
} mailbox;

int main(void)
{
    const uint32_t requests = 10;
    ferry_device *gpu = ferry_open(NULL);
    mailbox *box = ferry_alloc(gpu, FERRY_MEM_MAPPED, sizeof *box);
    if (!box)
        return finish(gpu, false);
    const ferry_device_info *info = ferry_device_describe(gpu);
    if (!info->has_flags) {
        const int skipped = 77;
        printf("%s has no flags\n", info->name);
        return ferry_close(gpu) == FERRY_OK ? skipped : 1;
    }

    /* The kernel gives up after this many polls, which take some seconds. A CPU reads a flag a thousand times as fast
     * as a GPU. */
    const uint64_t max_polls = info->kind == FERRY_CPU ? 10000000000 : 10000000;
    *box = (mailbox){0};
    /* Only NVIDIA's compiler and pocl have flags in OpenCL C 1.2. */
    ferry_program *program = ferry_build_file(gpu, "flags.cl", NULL);
    ferry_kernel *serve =
        ferry_kernel_get(program ? program : ferry_build_file(gpu, "flags.cl", "-cl-std=CL2.0"), "serve");
    bool is_right =
        ferry_launch(ferry_default_stream(gpu), serve, ferry_exactly(1), box, requests, max_polls) == FERRY_OK;
    for (uint32_t request = 1; request <= requests && is_right; request++) {
        box->number = request;
        ferry_flag_set(&box->asked, request);
        is_right = ferry_flag_wait(&box->answered, request, 30) == FERRY_OK && box->number == request * request;
    }
    return finish(gpu, is_right);
}

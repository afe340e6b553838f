#include "unsupported.h"

#include "base/numbers.h"
#include "words.h"

#include <stdio.h>
#include <string.h>

static const struct {
    const char *names; /* of headers, and of identifiers that need no header */
    const char *what;
    const char *instead;
} missing[] = {
    {"thrust/*", "Thrust", "ferry_map, ferry_reduce, ferry_scan, ferry_select and ferry_sort, from <ferry.h>"},
    {"cub/*", "CUB", "cooperative groups in a kernel, and ferry_reduce, ferry_scan and ferry_sort from the host"},
    {"cublas*", "cuBLAS", "ferry_gemm, from <ferry.h>, or CLBlast"},
    {"cufft*", "cuFFT", "Ferry's own transforms, or VkFFT"},
    {"curand*", "cuRAND", "ferry_random_uniform and ferry_random_normal, from <ferry.h>, or a generator of your own"},
    {"cusparse* cusolver* cudnn* cutensor* npp* nvjpeg* cudss*", "such library of NVIDIA's", "kernels of your own"},
    {"nccl*", "NCCL", "libferry-mpi"},
    {"mma.h", "WMMA", "ferry_gemm, from <ferry.h>, or plain arithmetic on half"},
    {"cuda_fp8.h cuda_fp6.h cuda_fp4.h", "numbers of under 16 bits", "half or __nv_bfloat16"},
    {"cuda/* cuda_pipeline* cuda_awbarrier* cooperative_groups/memcpy_async.h", "libcu++ or asynchronous copies",
     "atomicAdd and its kin, __syncthreads, and plain loads"},
    {"cuda_gl_interop.h cudaGL.h cuda_egl* cuda_vdpau* cuda_d3d* cudaGraphics*", "interoperation with graphics",
     "cudaMemcpy to the host, and an upload from there"},
    {"nvrtc.h nvJitLink.h CUmodule CUfunction CUcontext CUdevice CUdeviceptr CUresult", "driver API or NVRTC",
     "the runtime's calls, and ferry_build_text for source that is made at run time"},
    {"nvToolsExt* nvtx3/* cupti* nvml.h", "NVTX, CUPTI or NVML", "FERRY_TRACE and FERRY_PROFILE"},
    {"texture", "texture references", "cudaCreateTextureObject"},
    {"cudaGraphAdd* cudaGraphCreate cudaGraphExecUpdate cudaKernelNodeParams", "graphs that are built node by node",
     "cudaStreamBeginCapture"},
    {"cudaLaunchCooperativeKernel*", "cooperative launches", "one launch for each phase"},
};

bool is_nvidias_library(const char *name)
{
    return is_among(name,
                    "cuda cudart cudart_static cudadevrt culibos cublas* cufft* curand* cusparse* cusolver* cudnn* "
                    "nccl nvrtc nvToolsExt");
}

/* What a line of clang's or GCC's says is missing, or "". */
static const char *missing_name(const char *error)
{
    const char *quote = strchr(error, '\'');
    if (strstr(error, ": No such file"))
        return formatted("%.*s", (int)strcspn(error, ":"), error);
    const bool says_so = is_among(error, "use*") || is_among(error, "unknown* no*") || strstr(error, "file not found");
    return quote && says_so ? formatted("%.*s", (int)strcspn(quote + 1, "'"), quote + 1) : "";
}

void explain_unsupported(const char *messages)
{
    bool is_told[COUNT_OF(missing)] = {false};
    for (size_t length = 0; *messages; messages += length + (messages[length] != '\0')) {
        length = strcspn(messages, "\n");
        const char *line = formatted("%.*s", (int)length, messages);
        const char *error = strstr(line, "error: ");
        const char *name = error ? missing_name(error + strlen("error: ")) : "";
        for (size_t i = 0; i < COUNT_OF(missing); i++) {
            if (!*name || is_told[i] || !is_among(name, missing[i].names))
                continue;
            is_told[i] = true;
            const char *place_end = strstr(line, ": ");
            fprintf(stderr, "%.*s: note: Ferry has no %s. Use %s.\n", (int)(place_end - line), line, missing[i].what,
                    missing[i].instead);
        }
    }
}

#include "unsupported.h"

#include "base/numbers.h"
#include "string_list.h"

#include <dirent.h>
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static const struct {
    const char *names; /* of headers, and of identifiers that need no header */
    const char *what;
    const char *instead;
} missing[] = {
    {"thrust/*", "Thrust", "ferry_map, ferry_reduce, ferry_scan, ferry_select and ferry_sort, from <ferry.h>"},
    {"cub/*", "CUB", "cooperative groups in a kernel, and ferry_reduce, ferry_scan and ferry_sort from the host"},
    {"cublas*", "cuBLAS", "ferry_gemm, from <ferry.h>, or CLBlast"},
    {"cufft*", "cuFFT", "Ferry's own Fourier transforms"},
    {"curand*", "cuRAND", "ferry_random_uniform and ferry_random_normal, from <ferry.h>, or a generator of your own"},
    {"cusparse* cusolver* cudnn* cutensor* npp* nvjpeg* cudss*", "counterpart of this library", "kernels of your own"},
    {"nccl*", "NCCL", "libferry-mpi"},
    {"mma.h", "WMMA", "ferry_gemm, from <ferry.h>, or plain arithmetic on half"},
    {"cuda_fp8.h cuda_fp6.h cuda_fp4.h", "numbers of under 16 bits", "half or __nv_bfloat16"},
    {"cuda/* cuda_pipeline* cuda_awbarrier* cooperative_groups/memcpy_async.h", "libcu++ or asynchronous copies",
     "the atomic functions such as atomicAdd, __syncthreads, and plain loads"},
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

bool is_toolkit_folder(const char *folder)
{
    return access(formatted("%s/crt/host_defines.h", folder), F_OK) == 0 ||
           (strcmp(base_name(folder), "cccl") == 0 && is_toolkit_folder(formatted("%s/..", folder)));
}

/* COUNT_OF(missing) if it is none of them. */
static size_t find_missing(const char *name)
{
    size_t i = 0;
    while (i < COUNT_OF(missing) && !is_among(name, missing[i].names))
        i++;
    return i;
}

/* A link to itself stops a compiler's search at the program's own line, for a header or for a whole folder of them. */
void hide_unsupported_headers(const char *in_folder)
{
    static const char *const searched[] = {"/usr/local/include", "/usr/include"};
    for (size_t i = 0; i < COUNT_OF(searched); i++) {
        DIR *folder = is_toolkit_folder(searched[i]) ? opendir(searched[i]) : NULL;
        for (const struct dirent *entry; folder && (entry = readdir(folder)) != NULL;) {
            const char *name = entry->d_name;
            if (find_missing(strchr(name, '.') ? name : formatted("%s/", name)) < COUNT_OF(missing) &&
                symlink(name, formatted("%s/%s", in_folder, name)) != 0 && errno != EEXIST)
                quit(EXIT_FAILURE, "cannot make a link in %s: %s", in_folder, strerror(errno));
        }
        if (folder)
            closedir(folder);
    }
}

/* The header or the identifier that an error of clang's or GCC's is about, or "". */
static const char *missing_name(const char *error)
{
    const char *hidden = strstr(error, "/" HIDDEN_HEADERS "/");
    const char *quote = strchr(error, '\'');
    const char *name = "";
    if (hidden)
        name = hidden + strlen("/" HIDDEN_HEADERS "/");
    else if (strstr(error, ": No such file"))
        name = error;
    else if (quote && (is_among(error, "use* unknown* no*") || strstr(error, "file not found")))
        name = quote + 1;
    return formatted("%.*s", (int)strcspn(name, "':"), name);
}

static void print_explained(const char *line)
{
    const char *error = strstr(line, "error: ");
    const size_t found = find_missing(error ? missing_name(error + strlen("error: ")) : "");
    if (found < COUNT_OF(missing))
        fprintf(stderr, "%.*serror: Ferry has no %s. Use %s.\n", (int)(error - line), line, missing[found].what,
                missing[found].instead);
    else if (error && strstr(error, "reference to __global__ function"))
        fprintf(stderr,
                "%.*serror: Ferry has no dynamic parallelism. Launch the kernel from the host, or call a "
                "__device__ function.\n",
                (int)(error - line), line);
    else if (error && strstr(error, "'long double' type support"))
        fprintf(stderr, "%.*serror: device code has no long double. Use double, and write constants without an L.\n",
                (int)(error - line), line);
    else
        fprintf(stderr, "%s\n", line);
}

void print_messages(char *messages)
{
    while (*messages) {
        char *end = messages + strcspn(messages, "\n");
        char *next = end + (*end != '\0');
        *end = '\0';
        print_explained(messages);
        messages = next;
    }
}

/* What the translator makes of a CUDA source file, and how its kernels are launched. Plain data, free of LLVM. */
#ifndef FERRY_CUDA_TRANSLATE_MODULE_H
#define FERRY_CUDA_TRANSLATE_MODULE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* A module's variables lie in two device allocations, which start as zeros. */
typedef enum {
    CUDA_SEGMENT_CONSTANT, /* at most 64 KiB: __constant__ variables, and tables and strings that fit */
    CUDA_SEGMENT_GLOBAL,
    CUDA_SEGMENT_COUNT
} cuda_segment;

typedef struct {
    const char *symbol; /* mangled, as __cudaRegisterVar names it */
    cuda_segment segment;
    size_t offset;
    size_t bytes;
    const unsigned char *initial; /* `bytes` of them, or NULL for zeros */
} cuda_variable;

/* A pointer among the initial values: add the address of `target` to the 8 bytes at `offset` in `segment`. */
typedef struct {
    cuda_segment segment;
    size_t offset;
    cuda_segment target;
} cuda_relocation;

/* A parameter of the CUDA kernel: a number, a pointer or a struct. Its bytes go at `offset` in the kernel's values. */
typedef struct {
    size_t offset;
    size_t bytes;
} cuda_parameter;

/* What to pass for a parameter of the OpenCL kernel. Pass each buffer as a `void *`. */
typedef enum {
    /* For the pointer at `offset` in the values. Pass any address in its allocation, best the start, and subtract that
     * from the pointer in the values. For NULL, or an address in no allocation, pass ferry_null() and leave it. */
    CUDA_ARGUMENT_BUFFER,
    CUDA_ARGUMENT_VALUES,   /* all `value_bytes` of the values, as a struct. It comes after the buffers. */
    CUDA_ARGUMENT_SEGMENT,  /* the start of `segment` */
    CUDA_ARGUMENT_MESSAGES, /* a cuda_messages in device memory. All modules may share one. */
    /* ferry_local of the dynamic shared memory, rounded up to 16 bytes and at least that. It is absent if the program
     * is built with that size as FIXED_SHARED_BYTES. */
    CUDA_ARGUMENT_SHARED,
    CUDA_ARGUMENT_SCRATCH /* ferry_local(cuda_scratch_bytes(threads)). The last, and absent under FERRY_WARP_PTX. */
} cuda_argument_kind;

typedef struct {
    cuda_argument_kind kind;
    size_t offset;
    cuda_segment segment;
} cuda_argument;

/* The local memory in which a block of so many threads emulates warps. */
static inline size_t cuda_scratch_bytes(size_t threads)
{
    return 16 + 16 * ((threads + 31) / 32 * 32);
}

enum {
    CUDA_MAX_PRIVATE_BYTES = 512 << 10 /* as on NVIDIA's cards */
};

typedef struct {
    const char *symbol; /* mangled, as __cudaRegisterFunction names it */
    const char *name;   /* in OpenCL C: the CUDA name without its scope, and a number if that is taken */
    const char *source; /* this kernel alone */
    const char *file;
    unsigned line;
    const cuda_parameter *parameters;
    size_t parameter_count;
    size_t value_bytes;
    const cuda_argument *arguments; /* at most 64 */
    size_t argument_count;
    size_t shared_bytes;    /* of its static __shared__ variables */
    unsigned max_threads;   /* from __launch_bounds__, or 0 */
    unsigned min_blocks;    /* likewise */
    unsigned private_bytes; /* of a thread's arrays */
    /* It reads a pointer from a struct or from memory, or stores an address, so the device must have real ones. */
    bool needs_real_addresses;
} cuda_kernel;

/* A program is `prelude` followed by the sources of any of the kernels. Build it with ferry_warp_options, and with
 * -cl-fp32-correctly-rounded-divide-sqrt where the device allows. Launch with CUDA's own grid and block. */
typedef struct {
    const char *prelude;
    const cuda_kernel *kernels;
    size_t kernel_count;
    size_t segment_bytes[CUDA_SEGMENT_COUNT];
    const cuda_variable *variables;
    size_t variable_count;
    const cuda_relocation *relocations;
    size_t relocation_count;
} cuda_module;

enum {
    CUDA_RECORD_BYTES = 1 << 20,
    CUDA_FAILURE_BYTES = 1024
};

typedef enum {
    CUDA_FAILURE_NONE,
    CUDA_FAILURE_ASSERT,
    CUDA_FAILURE_TRAP
} cuda_failure;

/* What kernels print, and why one failed. The host zeroes the members before `failure_text` at the start, and again
 * after it has read them. A thread that fails ends, and the others go on. */
typedef struct {
    uint32_t used;    /* bytes of `records`, at most all of them. A printf that does not fit is dropped. */
    uint32_t dropped; /* how many were */
    uint32_t failure; /* a cuda_failure: the first, which the next three members describe */
    uint32_t block[3];
    uint32_t thread[3];
    uint32_t unused;
    char failure_text[CUDA_FAILURE_BYTES]; /* terminated, such as "a.cu:7: void f(int): Assertion `n > 0` failed." */
    /* For each printf, its format and then what each `*` and conversion takes. The format and the text of a %s are
     * terminated, and padded to a multiple of 8 bytes. All else takes 8 bytes, of which an int fills the first 4. */
    unsigned char records[CUDA_RECORD_BYTES];
} cuda_messages;

#endif

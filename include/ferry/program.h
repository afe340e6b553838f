/* Programs and their kernels. */
#ifndef FERRY_PROGRAM_H
#define FERRY_PROGRAM_H

#include <ferry/base.h>

/* Builds a file of OpenCL C, or loads the result from the disk cache. `options` are the OpenCL compiler's, quoted as in
 * a shell, or NULL. Release the program, or leave that to ferry_close.
 * An #include is looked for among Ferry's own headers if it has the form <ferry/...>, then beside the including file,
 * then in the -I folders. A macro may name the header.
 * If the source does not compile, this fails with FERRY_ERR_BUILD, and the message holds the compiler's log with your
 * files' names and lines. The file may also be SPIR-V, which fails with FERRY_ERR_UNSUPPORTED on a device without
 * it. */
FERRY_API ferry_program *ferry_build_file_at(ferry_site site, ferry_device *device, const char *path,
                                             const char *options);
#define ferry_build_file(...) ferry_build_file_at(FERRY_HERE, __VA_ARGS__)

/* The same for source in a string. Its includes are looked for in the working directory, then in the -I folders. */
FERRY_API ferry_program *ferry_build_text_at(ferry_site site, ferry_device *device, const char *source,
                                             const char *options);
#define ferry_build_text(...) ferry_build_text_at(FERRY_HERE, __VA_ARGS__)

/* A file that exists in memory only. */
typedef struct ferry_header {
    const char *name; /* as an #include spells it */
    const char *text;
} ferry_header;

typedef struct ferry_build_options {
    size_t struct_size;
    const char *path; /* a file to build, or */
    const char *text; /* the source itself */
    const char *name; /* what messages call `text` or bare SPIR-V */
    const char *options;
    const ferry_header *headers; /* found before any file on disk */
    size_t header_count;
    /* In place of a path or a text: an array from `ferry embed`, a ferry_bundle's binary, or SPIR-V. */
    const void *binary;
    size_t binary_bytes;
} ferry_build_options;

/* ferry_build_file with options:
 *     ferry_build(gpu, .text = source, .name = "blur.cl", .headers = &weights, .header_count = 1); */
FERRY_API ferry_program *ferry_build_at(ferry_site site, ferry_device *device, const ferry_build_options *options);
#define ferry_build(device, ...) ferry_build_at(FERRY_HERE, device, FERRY_OPTIONS(ferry_build_options, __VA_ARGS__))

/* A source file and its includes, packed into bytes that every later release can build. Ferry may add members at the
 * end. */
typedef struct ferry_bundle {
    const void *binary;
    size_t binary_bytes;
    const char *const *paths; /* of the files in it, the main one first */
    size_t path_count;
    const char *log; /* a line for each #include under an #if that could not be followed, or "" */
} ferry_bundle;

/* Makes a bundle, as `ferry embed` does. It reads the files that ferry_build_file would, but needs no device and
 * compiles nothing. Options other than -I are stored, and come before those of each build. Ferry's own <ferry/...>
 * headers are not stored: each build supplies them. */
FERRY_API ferry_bundle *ferry_bundle_create_at(ferry_site site, const char *path, const char *options);
#define ferry_bundle_create(...) ferry_bundle_create_at(FERRY_HERE, __VA_ARGS__)
/* Frees the bundle. Programs that were built from it do not need it. NULL is ignored. */
FERRY_API void ferry_bundle_release(ferry_bundle *bundle);

/* Releases the program and its kernels. Launches that are already queued still run. NULL is ignored. */
FERRY_API void ferry_program_release(ferry_program *program);

/* Owned by the program. Ferry may add members at the end. */
typedef struct ferry_program_info {
    const char *name;
    const char *log; /* the compiler's warnings, if the driver passes them on, or "" */
    bool from_cache;
    size_t kernel_count;
    ferry_kernel *const *kernels; /* in the order of their names */
    const char *tuned_options;    /* the -D options that ferry_tune chose and this build took, or "" */
} ferry_program_info;

/* The program's kernels and the compiler's warnings. Valid until the program is released. */
FERRY_API const ferry_program_info *ferry_program_describe_at(ferry_site site, const ferry_program *program);
#define ferry_program_describe(program) ferry_program_describe_at(FERRY_HERE, program)

/* The kernel of that name, owned by the program. If there is none, the error lists the kernels that there are. */
FERRY_API ferry_kernel *ferry_kernel_get_at(ferry_site site, ferry_program *program, const char *name);
#define ferry_kernel_get(...) ferry_kernel_get_at(FERRY_HERE, __VA_ARGS__)

/* What a parameter of a kernel takes. */
typedef enum ferry_parameter_kind {
    FERRY_PARAMETER_VALUE,    /* a number, vector or struct */
    FERRY_PARAMETER_GLOBAL,   /* a pointer to global memory */
    FERRY_PARAMETER_CONSTANT, /* a pointer to constant memory */
    FERRY_PARAMETER_LOCAL,    /* a pointer to local memory */
    FERRY_PARAMETER_OPAQUE,   /* what Ferry has no argument for: a pipe, a queue, or another type of image */
    FERRY_PARAMETER_IMAGE,    /* an image1d_buffer_t, image2d_t or image3d_t */
    FERRY_PARAMETER_SAMPLER
} ferry_parameter_kind;

/* `type`, `lanes` and `bytes` describe the value, or what the pointer points to, with typedefs resolved.
 * Owned by the program. Ferry may add members at the end. */
typedef struct ferry_parameter {
    const char *name;
    const char *declaration; /* such as "global const real *src" */
    ferry_parameter_kind kind;
    ferry_type type;           /* FERRY_UNTYPED for void; an enum is its integer type */
    unsigned lanes;            /* 4 for float4, 1 for what is not a vector */
    size_t bytes;              /* its sizeof, which is 16 for float3 and long long; 0 for void or an incomplete type */
    bool read_only;            /* a pointer to const or to constant memory, or a read_only image */
    bool write_only;           /* a write_only image */
    unsigned image_dimensions; /* 0 for what is not an image */
    bool either_sign; /* an integer in SPIR-V, which has no sign: `type` is signed, and unsigned values fit too */
    size_t row_bytes; /* 20 for `float grid[][5]`, whose `type` and `bytes` are a float's; 0 for other parameters */
} ferry_parameter;

/* Owned by the program. Ferry may add members at the end. */
typedef struct ferry_kernel_info {
    const char *name;
    size_t parameter_count;
    const ferry_parameter *const *parameters;
    size_t max_block_threads;  /* for this kernel on this device */
    size_t block_multiple;     /* blocks run best at a multiple of this */
    size_t required_block[3];  /* reqd_work_group_size, or zeros */
    size_t local_memory_bytes; /* what the driver sets aside for the kernel's `local` variables; 0 if it has none */
} ferry_kernel_info;

/* The kernel's parameters and limits. Valid until its program is released. */
FERRY_API const ferry_kernel_info *ferry_kernel_describe_at(ferry_site site, const ferry_kernel *kernel);
#define ferry_kernel_describe(kernel) ferry_kernel_describe_at(FERRY_HERE, kernel)

#endif

/* What a program's kernels take. A driver need only tell this after a build from source, so the cache keeps it. */
#ifndef FERRY_SIGNATURE_SIGNATURE_H
#define FERRY_SIGNATURE_SIGNATURE_H

#include "driver/capabilities.h"
#include "source/spirv_module.h"

#include <ferry/program.h>

/* The parameter that Ferry gives to a kernel without any, where the driver needs one. */
#define DUMMY_PARAMETER "__ferry_dummy"

/* The built-in functions that read and write one class of pixel types. */
enum {
    PIXELS_FLOAT = 1,
    PIXELS_UNSIGNED = 2,
    PIXELS_SIGNED = 4,
    PIXELS_ANY = 7
};

typedef struct {
    ferry_parameter described;
    unsigned pixel_functions; /* those that the kernel may use on an image; 0 if none, or if that is not known */
    size_t alignment;         /* of the value, or of what the pointer points to; 0 if it is not known */
    char *unresolved;         /* the driver's name for the type, until a probe has said what that is */
} parameter_signature;

/* What a kernel, with all that it calls, may do. */
typedef struct {
    size_t alignment;    /* that it may assume of a buffer: that of the widest type that it makes a pointer to */
    bool may_drop_const; /* and so write through a pointer that it declares const */
    bool may_have_local_variables;
    bool may_have_barriers;
    bool keeps_state; /* in a variable that outlives a launch, and that is the program's own */
} kernel_traits;

typedef enum {
    DIFFERS_ALONG_X,
    DIFFERS_ALONG_Y,
    DIFFERS_ALONG_Z,
    DIFFERS_BETWEEN_WARPS,
    THREAD_DIFFERENCES
} thread_difference;

/* How a kernel uses <ferry/warp.h> and <ferry/block.h>. */
typedef struct {
    /* For each thread_difference, "OPERATION depends on 'CONDITION'" if only some threads may reach one; or empty. */
    char divergences[THREAD_DIFFERENCES][120];
    unsigned warp_size;
    bool lacks_attribute; /* FERRY_WARP_KERNEL, where that stands for something */
} collective_use;

typedef struct {
    char *name;
    parameter_signature *parameters;
    size_t parameter_count;
    size_t required_block[3];
    bool has_dummy_parameter;
    kernel_traits traits;
    collective_use collectives;
} kernel_signature;

typedef struct {
    kernel_signature *kernels; /* in the order of their names */
    size_t count;
} signature_list;

/* From a program that was built with argument info. Call signatures_free even if it fails. */
ferry_status signatures_read(signature_list *signatures, const hardware *device, cl_program program);
/* spirv_signature.c: the same from a module. */
ferry_status spirv_read_signatures(const spirv_module *module, signature_list *signatures);
void signatures_remove(signature_list *signatures, const kernel_signature *kernel);
void signatures_free(signature_list *signatures);

void signatures_sort(signature_list *signatures);
/* NULL if there is none. */
const kernel_signature *signatures_find(const signature_list *signatures, const char *name);

static inline bool parameter_is_buffer(const ferry_parameter *parameter)
{
    return parameter->kind == FERRY_PARAMETER_GLOBAL || parameter->kind == FERRY_PARAMETER_CONSTANT;
}

/* Such as "global const float *x", from the type's name as a driver gives it: "float*". For free(); NULL without
 * memory. */
char *parameter_declare(const ferry_parameter *parameter, const char *type);

bool signatures_keep_state(const signature_list *signatures);

size_t signature_buffer_count(const kernel_signature *kernel);

#endif

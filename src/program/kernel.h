/* A kernel as a launch needs it. */
#ifndef FERRY_PROGRAM_KERNEL_H
#define FERRY_PROGRAM_KERNEL_H

#include "driver/launch.h"
#include "os/thread.h"
#include "program/tuning_results.h"
#include "signature/signature.h"

#include <ferry/launch.h>
#include <ferry/program.h>

/* One compiled form of a kernel. */
typedef struct {
    cl_kernel handle;
    os_mutex lock; /* held from the first clSetKernelArg to the enqueue */
    /* After the user's parameters comes a ulong byte offset for each global or constant pointer, in their order. */
    bool takes_offsets;
    held_arguments held;
} kernel_variant;

/* For launch/block_reuse.c: the blocks that Ferry has picked for a kernel, and the time lost for want of others. */
typedef struct {
    _Atomic tuned_block used[16];
    atomic_uint count;
    atomic_uint losses[61];
} block_history;

struct ferry_kernel {
    ferry_kernel_info info;
    ferry_program *program;
    ferry_device *device; /* NULL once the program is gone */
    const kernel_signature *signature;
    /* What the kernel may assume of a buffer's address: that of the widest type that it makes a pointer to. */
    size_t pointer_alignment;
    uint64_t code_key; /* see driver_launch */
    kernel_variant plain;
    kernel_variant with_offsets; /* read it through kernel_with_offsets */
    _Atomic tuned_block tuned;
    block_history blocks;
};

/* Refuses NULL and a kernel whose program is gone. */
ferry_status kernel_check(ferry_site site, const ferry_kernel *kernel);

/* The same compiled kernel for another device of its context, without its variants. The program must outlive it. */
ferry_status kernel_copy_for(ferry_device *device, const ferry_kernel *kernel, ferry_kernel *copy);
void kernel_release_copy(ferry_kernel *copy);

/* The alignment of what a pointer parameter points to, be it a struct. At least 1. */
size_t kernel_parameter_alignment(const ferry_kernel *kernel, size_t index);

/* For a kernel that uses the program's variables. Refuses a launch that the driver would give other copies of the
 * program's variables than the first such launch had. `grid` has been resolved. */
ferry_status kernel_check_state(const ferry_kernel *kernel, const ferry_grid *grid);

/* The variant for pointers into the middle of an allocation, built on first need. `*variant` is NULL, with FERRY_OK
 * and no error set, if this kernel's source cannot be rewritten. */
ferry_status kernel_with_offsets(ferry_kernel *kernel, kernel_variant **variant);

typedef enum {
    INSTRUMENT_WITH_LOCAL_GUARDS, /* signature/local_guards.c, for check mode */
    INSTRUMENT_WITH_CONDITION,    /* signature/condition.c, for ferry_replay_while */
    INSTRUMENT_WITH_Y_AS_X,       /* for launch/columns.c, as is the next */
    INSTRUMENT_WITH_Z_AS_X,
    INSTRUMENTATIONS
} instrumentation;

/* The kernel with this instrumentation, built on first need. NULL if there is none. */
ferry_kernel *kernel_instrumented(const ferry_kernel *kernel, instrumentation kind);
/* Whether the instrumented kernel, which takes more registers, can have a block that its original passed. */
bool instrumented_takes_block(const ferry_kernel *instrumented, const ferry_kernel *kernel, const ferry_grid *grid);

#endif

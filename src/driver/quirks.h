/* What Ferry knows about particular drivers that no query tells. Zero assumes no more than the specification. */
#ifndef FERRY_DRIVER_QUIRKS_H
#define FERRY_DRIVER_QUIRKS_H

#include <stdbool.h>
#include <stddef.h>

typedef struct {
    /* clWaitForEvents sleeps. Others may spin a whole core in it, so Ferry polls and sleeps by itself. */
    bool wait_sleeps;
    /* A wait through a marker takes some 3 us longer than clFinish, which reports a failed command too. */
    bool markers_are_slow;
    /* A kernel starts within microseconds without a flush, which costs a microsecond. */
    bool launches_need_no_flush;
    /* The commands that a queue takes before an enqueue blocks, if that is fewer than FERRY_QUEUE_DEPTH. */
    unsigned queue_depth;
    /* Two queues may use disjoint parts of one buffer at once. */
    bool queues_share_buffers;
    /* A CL_MEM_USE_HOST_PTR buffer is the host's memory itself, at any address and size, with no map needed.
     * So is every other buffer, and clSetKernelArgSVMPointer takes any address of the host's. */
    bool uses_host_memory_in_place;
    /* A block that has started keeps running while others wait for it. */
    bool has_forward_progress;
    bool has_inline_ptx;
    bool is_simulator;

    /* CL_KERNEL_LOCAL_MEM_SIZE of a kernel that has no local memory. */
    size_t phantom_local_bytes;
    /* CL_KERNEL_WORK_GROUP_SIZE is a constant: any kernel may try the device's largest block. */
    bool understates_block_limit;
    /* CL_DEVICE_MAX_PARAMETER_SIZE and CL_DEVICE_MAX_CONSTANT_ARGS are the least that OpenCL allows, and no limits. */
    bool understates_argument_limits;
    /* With -cl-kernel-arg-info, a kernel without parameters fails the build. */
    bool argument_info_needs_a_parameter;
    /* Asking for a program's binary compiles each of its kernels, which otherwise waits for that kernel's launch. */
    bool binary_compiles_every_kernel;
    /* Asking for the binary leaves the program's variables without their initial values. */
    bool binary_spoils_variables;
    /* Each kernel has its own copy of the program's variables, and so has each kind of grid that it is compiled for. */
    bool copies_program_variables;
    /* The first launch of a kernel with each shape of block compiles it again, for 50 ms or more. */
    bool compiles_for_each_block;
    /* A return in front of barriers, even by every thread, can cost it minutes to compile, or give wrong results. */
    bool mishandles_early_returns;
    /* If a branch or a loop with a barrier has several edges out, it sends every thread along the first one's.
     * It also takes values for uniform that are not, and 5 and 6 still may at random after the rewriting. */
    bool needs_single_exits;
    /* A static function that is always passed one local array, and is not inlined, works on another. */
    bool misplaces_local_arrays;
    /* Unless quirks_set_compiler tells it not to, it copies a kernel's code for each thread of a block of two. That
     * crashes it on some loops with barriers. */
    bool replicates_small_blocks;
    /* In a block that is one thread wide, it may run the first thread twice between two barriers. */
    bool repeats_first_thread_of_columns;
    /* It has those faults and others, but quirks_set_compiler can select its continuation-based method for kernels with
     * barriers. Single exits do not mend pocl 7, and pocl 5's version of that method lacks sub-groups and
     * miscompiles other kernels. */
    bool needs_continuations;
    /* It refuses a NULL buffer as an argument, or reads through one on a path that the kernel does not take. */
    bool mishandles_null_buffers;
    /* Its compiler crashes if it vectorises a built-in function whose argument comes straight from two branches. */
    bool crashes_on_conditional_arguments;
    /* A CPU under a GPU's compiler. It takes minutes over long threads, and Mesa 22 ends a loop after 65,535 rounds. */
    bool emulates_gpu;
    /* Unless quirks_set_compiler tells it not to, it may repeat a load after a barrier, when the memory has changed. */
    bool reloads_after_barriers;
    /* Unless quirks_set_compiler tells it not to, it puts barriers into loops, and may run what is between two twice.
     */
    bool repeats_code_between_loops;
    /* A launch that fails once it is queued fails only what already stands behind it. Later commands succeed. */
    bool forgets_failed_launches;
    /* If launches of one kernel with one block but different grids run at once, it miscounts the users of their machine
     * code. It then aborts, or without its assertions may unload code that is running. */
    bool miscounts_overlapping_grids;
    /* It lists images of one `half` channel, but kernels read and write other numbers than they hold. */
    bool garbles_one_half_channel;
    /* A copy on the device crashes if it has rows or pixels and an end is a sub-buffer. Needs queues_share_buffers. */
    bool crashes_on_boxes_in_sub_buffers;
    /* A launch crashes if a 1D image is the only memory object among its arguments. */
    bool crashes_on_a_lone_1d_image;
    /* A buffer stays at the address that a kernel sees, unless it is moved to the host, and the host never uses that
     * address for anything else. driver/addresses.c tries this before it relies on it. */
    bool buffers_keep_addresses;
    /* A fill that is given no event can corrupt memory. */
    bool fills_need_an_event;
    /* Events tell their time in ticks of 125/3 ns. */
    bool times_are_ticks;
} driver_quirks;

const driver_quirks *quirks_of(const char *platform_name, const char *driver_version, bool is_cpu);

/* The environment variables with which drivers change what they compile, ending in NULL. */
extern const char *const quirks_build_variables[];
/* The value of one of them, or NULL unless the user set it. */
const char *quirks_build_setting(const char *name);

/* Sets the variables that this driver's compiler needs, unless the user has. False if the host is out of memory. */
bool quirks_set_compiler(const driver_quirks *quirks);
/* The one against reloading, or NULL. As a build variable, it would lose the values that were remembered without it. */
const char *quirks_compiler_setting(const driver_quirks *quirks);

#endif

/* Devices: list, describe, open and close. */
#ifndef FERRY_DEVICE_H
#define FERRY_DEVICE_H

#include <ferry/base.h>

/* The kinds of device, in Ferry's order of preference. */
typedef enum ferry_device_kind {
    FERRY_DISCRETE_GPU,
    FERRY_INTEGRATED_GPU,
    FERRY_ACCELERATOR,
    FERRY_CPU,
    FERRY_SIMULATOR
} ferry_device_kind;

/* How the threads of one warp can exchange values without local memory. */
typedef enum ferry_warp_ops {
    FERRY_WARP_NONE,
    FERRY_WARP_SUB_GROUPS, /* cl_khr_subgroups, cl_intel_subgroups or the OpenCL C 3.0 feature */
    FERRY_WARP_PTX         /* inline PTX */
} ferry_warp_ops;

/* A device's properties. Owned by Ferry, which may add members at the end. */
typedef struct ferry_device_info {
    size_t index; /* in ferry_list_devices, and so a selector; SIZE_MAX for an adopted device that is not listed */
    ferry_device_kind kind;
    const char *name;
    const char *vendor;
    const char *platform;
    const char *driver_version;
    const char *opencl_version;
    const char *extensions;  /* separated by spaces */
    const char *pci_address; /* such as "0000:3b:00.0", or "" */
    unsigned compute_units;
    unsigned clock_mhz;
    size_t memory_bytes;
    size_t largest_allocation;
    size_t local_memory_bytes;
    size_t constant_memory_bytes;
    size_t cache_bytes;
    size_t max_block_threads;
    size_t max_block[3];
    unsigned float_vector_width; /* floats in one native vector */
    unsigned warp_size;          /* 0 where the driver does not fix one */
    ferry_warp_ops warp_ops;
    unsigned ptx_architecture; /* such as 90; 0 without FERRY_WARP_PTX */
    bool has_f64;
    bool has_f16;
    bool shares_host_memory;     /* false for a device that was opened as discrete */
    bool has_forward_progress;   /* a block that has started keeps running while others wait for it */
    unsigned first_compute_unit; /* not 0 only for a later part of a device that was split */
    bool has_zero_copy;          /* kernels access mapped memory in place; otherwise each launch copies it */
    bool has_flags;              /* see <ferry/signalling.h> */
    int numa_node;   /* the node for its copy threads and pinned memory; -1 if there is none, or it is unknown */
    bool is_checked; /* opened in check mode */
    bool has_images; /* see <ferry/image.h> */
    size_t max_image_side[3]; /* in pixels, of a 1D, a 2D and a 3D image */
    /* Kernels use an aligned host array in place. Otherwise each launch copies it, even with `shares_host_memory`. */
    bool uses_host_memory_in_place;
    /* The build option that limits a thread's registers, to which you append the number; "" if there is none. */
    const char *register_limit_option;
    bool takes_null_buffers; /* otherwise the driver may refuse a launch with ferry_null(), or crash in it */
    /* The 32-bit registers that one thread of a kernel can fill before it spills to memory; 0 if that is unknown. */
    unsigned thread_registers;
    bool emulates_gpu; /* a CPU that runs kernels as a GPU does, and so needs many short threads */
    /* The width of a warp that can shuffle, if that is known when a kernel compiles; otherwise 0. */
    unsigned shuffle_threads;
    const char *shuffle_option; /* the build option that such a kernel needs, or "" */

    bool has_async_copy;       /* kernels can copy from global to local memory without passing through registers */
    bool has_f64_matrix_units; /* with inline PTX, in the shapes that the library's product uses */
    bool has_real_addresses;   /* opened with `real_addresses` */
    /* The build option that makes a division and a square root of floats correctly rounded; "" if they cannot be. */
    const char *exact_division_option;

    bool has_half_matrix_units; /* for FERRY_F16 and FERRY_BF16, with inline PTX */
    /* A block's local memory in the library's kernels for NVIDIA's Hopper; 0 where those kernels do not run. */
    size_t extended_local_bytes;
    /* The compiler may crash on a built-in function of a conditional, such as fabs(a ? b : c), in a vectorised loop. */
    bool crashes_on_conditional_arguments;
} ferry_device_info;

/* Lists the devices of all platforms, best first. A card that two drivers expose appears once. The list lives as long
 * as the process. With no device it returns NULL, sets `*count` to 0, and the error says what to install. */
FERRY_API const ferry_device_info *const *ferry_list_devices_at(ferry_site site, size_t *count);
#define ferry_list_devices(count) ferry_list_devices_at(FERRY_HERE, count)

/* "discrete GPU", "CPU" and so on. */
FERRY_API const char *ferry_device_kind_name(ferry_device_kind kind);

/* Opens a device. A selector is a list of choices, separated by commas, and the first that exists is opened:
 *     "gpu", "cpu", "accelerator", "simulator"   the best of that kind
 *     "nvidia"                                   the best with the text in its name, vendor, platform or version
 *     "gpu:1", "nvidia:1"                        the second best of those
 *     "1"                                        the device with that index
 * Case is ignored. NULL or "" means the value of FERRY_DEVICE, or the best device if that is not set. Fails with
 * FERRY_ERR_NO_DEVICE if nothing matches or OpenCL is not installed.
 * Each open has its own streams, memory, budget and programs, even on the same card. */
FERRY_API ferry_device *ferry_open_at(ferry_site site, const char *selector);
#define ferry_open(selector) ferry_open_at(FERRY_HERE, selector)

/* Finds the devices that match the selector's first existing choice, best first: all GPUs for "gpu", one for "gpu:1",
 * and with no selector all devices of the best one's kind. Stores up to `room` of them and returns how many there are.
 * On failure it returns 0, with the error that ferry_open would give. */
FERRY_API size_t ferry_match_devices_at(ferry_site site, const char *selector, const ferry_device_info **devices,
                                        size_t room);
#define ferry_match_devices(...) ferry_match_devices_at(FERRY_HERE, __VA_ARGS__)

/* Whether a device records where its time goes: see <ferry/profile.h>. */
typedef enum ferry_profile_mode {
    FERRY_PROFILE_OFF,
    FERRY_PROFILE_REPORT, /* at close, on standard error: where the time went, and what to change */
    FERRY_PROFILE_QUIET   /* keep the figures for ferry_profile_take, and print nothing */
} ferry_profile_mode;

/* A member that is set overrides its environment variable. A variable that cannot be parsed fails the open. */
typedef struct ferry_open_options {
    size_t struct_size;
    const char *selector;  /* FERRY_DEVICE */
    const char *cache_dir; /* FERRY_CACHE_DIR; "off" for no cache */
    size_t memory_limit;   /* FERRY_MEMORY_LIMIT: the budget of device memory, in bytes */
    bool discrete;         /* FERRY_DISCRETE: stage and migrate even if the device shares the host's memory */
    bool portable_limits;  /* FERRY_LIMITS=portable: refuse what a common GPU would refuse */
    unsigned copy_threads; /* FERRY_COPY_THREADS: the host threads that stage a large copy of ordinary memory */
    /* Open only some compute units, as a device of their own: `compute_units` of them, or with 0 all the rest, from
     * `first_compute_unit` on. CPUs can be split like this; a device that cannot fails with FERRY_ERR_UNSUPPORTED. */
    unsigned first_compute_unit;
    unsigned compute_units;
    /* Open it in one OpenCL context with its platform's other devices of the same kind, so that the driver can move
     * large copies between those that were opened like this. The context includes all of those devices, and a fault
     * on one may lose them all until the last is closed. Cannot be combined with a range of compute units. */
    bool shared_context;
    /* FERRY_EXPLICIT_ACCESS: managed memory installs no page fault handler, so the host must call ferry_bring_to_host
     * before it accesses any. For programs whose runtime or debugger handles page faults itself. */
    bool explicit_access;
    /* FERRY_CHECK: check mode, which finds races, overruns and stale data, whatever the timing. Implies `discrete`. */
    bool check;
    /* FERRY_TRACE: the file for a timeline in the Trace Event format. Devices that name one file share it, and "%p"
     * stands for the process id. If it cannot be written, the open fails, or later the close. */
    const char *trace;
    ferry_profile_mode profile; /* FERRY_PROFILE=1 is FERRY_PROFILE_REPORT */
    unsigned : 32;              /* four bytes of padding, which a binding must declare too */
    /* FERRY_REAL_ADDRESSES: a device, mapped or managed pointer means the same inside a kernel, so memory may hold
     * pointers. A use after free is then caught only until the memory is reused, a CPU's device memory does not fault
     * on a host access, and managed memory stays on the host, as mapped memory does. A device that cannot do
     * this fails the open with FERRY_ERR_UNSUPPORTED. */
    bool real_addresses;
} ferry_open_options;

/* ferry_open with options:
 *     ferry_device *gpu = ferry_open_with(.selector = "gpu", .memory_limit = 1 << 30); */
FERRY_API ferry_device *ferry_open_with_at(ferry_site site, const ferry_open_options *options);
#define ferry_open_with(...) ferry_open_with_at(FERRY_HERE, FERRY_OPTIONS(ferry_open_options, __VA_ARGS__))

/* The properties of an open device, after `portable_limits` and `discrete` have been applied. Valid until the device is
 * closed. */
FERRY_API const ferry_device_info *ferry_device_describe_at(ferry_site site, const ferry_device *device);
#define ferry_device_describe(device) ferry_device_describe_at(FERRY_HERE, device)

/* Waits for all the device's streams, released ones too. Returns their earliest pending error, and clears them all. */
FERRY_API ferry_status ferry_device_wait_at(ferry_site site, ferry_device *device);
#define ferry_device_wait(device) ferry_device_wait_at(FERRY_HERE, device)

/* Waits, then releases the device and every stream, event, program, graph and allocation that was made from it. Returns
 * any pending error that no wait has returned. NULL fails too, so one check here also covers the open. */
FERRY_API ferry_status ferry_close_at(ferry_site site, ferry_device *device);
#define ferry_close(device) ferry_close_at(FERRY_HERE, device)

/* Describes state that a library keeps for each device. The struct's address is the key, so make it a static
 * constant. */
typedef struct ferry_state_type {
    void *(*create)(ferry_device *device); /* on failure, sets the error and returns NULL */
    void (*destroy)(void *state);          /* at close, after the last wait, while the device still works */
} ferry_state_type;

/* The device's state of this type, created on first use. Threads that race may each create one: all get the same
 * state back, and the spare ones are destroyed. */
FERRY_API void *ferry_device_state_at(ferry_site site, ferry_device *device, const ferry_state_type *type);
#define ferry_device_state(...) ferry_device_state_at(FERRY_HERE, __VA_ARGS__)

#endif

/* Devices: list, describe, open and close. */
#ifndef FERRY_DEVICE_H
#define FERRY_DEVICE_H

#include <ferry/base.h>

/* In the order that Ferry prefers them. */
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

/* Owned by Ferry, which may add members at the end. */
typedef struct ferry_device_info {
    size_t index; /* its place in ferry_list_devices, and so its selector; SIZE_MAX for an adopted one not there */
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
    unsigned float_vector_width; /* floats in one of the device's own vectors */
    unsigned warp_size;          /* 0 where the driver does not fix one */
    ferry_warp_ops warp_ops;
    unsigned ptx_architecture; /* such as 90; 0 without FERRY_WARP_PTX */
    bool has_f64;
    bool has_f16;
    bool shares_host_memory;     /* false for a device that was opened as discrete */
    bool has_forward_progress;   /* a block that has started keeps running while others wait for it */
    unsigned first_compute_unit; /* not 0 only for a later part of a device that was split */
    bool has_zero_copy;          /* kernels reach mapped memory where it is; otherwise it is copied for each launch */
    bool has_flags;              /* see <ferry/signalling.h> */
    int numa_node;   /* where its staging threads and pinned memory stay; -1 if it has none, or that is unknown */
    bool is_checked; /* opened with FERRY_CHECK */
    bool has_images; /* see <ferry/image.h> */
    size_t max_image_side[3]; /* in pixels, of a 1D, a 2D and a 3D image */
    /* A launch takes an aligned host array where it is. Otherwise each launch copies it, even in shared memory. */
    bool uses_host_memory_in_place;
    /* The build option that limits a thread's registers, once a number is added to it; "" if there is none. */
    const char *register_limit_option;
    bool takes_null_buffers; /* otherwise the driver may refuse a launch with ferry_null(), or crash in it */
    /* The 32-bit registers that one thread of a kernel can fill before it spills to memory; 0 if that is unknown. */
    unsigned thread_registers;
    bool emulates_gpu; /* a CPU that runs kernels as a GPU does, and so needs many short threads */
    /* The threads of a warp that can shuffle, if a kernel can count on their number when it compiles; otherwise 0. */
    unsigned shuffle_threads;
    const char *shuffle_option; /* the build option that such a kernel needs, or "" */

    bool has_async_copy;       /* kernels can copy from global to local memory without passing through registers */
    bool has_f64_matrix_units; /* with inline PTX, in the shapes that the library's product uses */
    bool has_real_addresses;   /* opened with `real_addresses` */
    /* The build option that makes a division and a square root of floats correctly rounded; "" if they cannot be. */
    const char *exact_division_option;

    bool has_half_matrix_units; /* for FERRY_F16 and FERRY_BF16, with inline PTX */
    /* The local memory of a block in the library's kernels for Hopper's own instructions; 0 where it has none. */
    size_t extended_local_bytes;
} ferry_device_info;

/* Every device of every platform, best first, each card once. The list lives as long as the process.
 * With no device it returns NULL, sets `*count` to 0, and the error says what to install. */
FERRY_API const ferry_device_info *const *ferry_list_devices_at(ferry_site site, size_t *count);
#define ferry_list_devices(count) ferry_list_devices_at(FERRY_HERE, count)

/* "discrete GPU", "CPU" and so on. */
FERRY_API const char *ferry_device_kind_name(ferry_device_kind kind);

/* Opens a device. A selector is a list of choices, separated by commas, of which the first that exists is taken:
 *     "gpu", "cpu", "accelerator", "simulator"   the best of that kind
 *     "nvidia"                                   the best whose name, vendor or platform contains the text, in any case
 *     "gpu:1", "nvidia:1"                        the second of those
 *     "1"                                        the device with that index
 * NULL or "" means FERRY_DEVICE, and without that the best device. Each open is independent of the others. */
FERRY_API ferry_device *ferry_open_at(ferry_site site, const char *selector);
#define ferry_open(selector) ferry_open_at(FERRY_HERE, selector)

/* Every device that the selector's first existing choice matches, best first: all GPUs for "gpu", one for "gpu:1", and
 * with no selector all of the best device's kind. Stores up to `room` of them and returns how many there are.
 * 0 is a failure, for the reason that ferry_open would give. */
FERRY_API size_t ferry_match_devices_at(ferry_site site, const char *selector, const ferry_device_info **devices,
                                        size_t room);
#define ferry_match_devices(...) ferry_match_devices_at(FERRY_HERE, __VA_ARGS__)

/* Whether a device records where its time goes: see <ferry/profile.h>. */
typedef enum ferry_profile_mode {
    FERRY_PROFILE_OFF,
    FERRY_PROFILE_REPORT, /* at close, on standard error: where the time went, and what to change */
    FERRY_PROFILE_QUIET   /* keep the figures for ferry_profile_take, and print nothing */
} ferry_profile_mode;

/* A member that is set takes the place of its environment variable. */
typedef struct ferry_open_options {
    size_t struct_size;
    const char *selector;  /* FERRY_DEVICE */
    const char *cache_dir; /* FERRY_CACHE_DIR; "off" for no cache */
    size_t memory_limit;   /* FERRY_MEMORY_LIMIT: the budget of device memory, in bytes */
    bool discrete;         /* FERRY_DISCRETE: stage and migrate even if the device shares the host's memory */
    bool portable_limits;  /* FERRY_LIMITS=portable: refuse what a common GPU would refuse */
    unsigned copy_threads; /* FERRY_COPY_THREADS: the threads that share one large copy of ordinary memory */
    /* Open only some compute units, as a device of their own: `compute_units` of them, or with 0 all the rest, from
     * `first_compute_unit` on. CPUs can be split like this; a device that cannot fails with FERRY_ERR_UNSUPPORTED. */
    unsigned first_compute_unit;
    unsigned compute_units;
    /* Open it in one OpenCL context with its platform's other devices of the same kind, so that the driver can move
     * large copies between those that were opened like this. The context claims every one of them, and a fault on one
     * may lose all until the last is closed. Not for a part of a device. */
    bool shared_context;
    /* FERRY_EXPLICIT_ACCESS: managed memory installs no fault handler, and the host calls ferry_bring_to_host before it
     * touches any. For programs whose runtime or debugger wants the faults for itself. */
    bool explicit_access;
    /* FERRY_CHECK: find races, overruns and stale data, whatever the timing. Implies `discrete`. */
    bool check;
    /* FERRY_TRACE: the file for a timeline in the Trace Event format. Devices that name one file share it, and "%p"
     * stands for the process id. If it cannot be written, the open fails, or later the close. */
    const char *trace;
    ferry_profile_mode profile; /* FERRY_PROFILE=1 is FERRY_PROFILE_REPORT */
    unsigned : 32;              /* padding, so that the members after it change the size */
    /* FERRY_REAL_ADDRESSES: a device, mapped or managed pointer means the same inside a kernel, so memory may hold
     * pointers. A use after free is then caught only until the memory is reused, a CPU's device memory does not fault
     * when the host touches it, and managed memory stays on the host, as mapped memory does. A device that cannot do
     * this fails the open with FERRY_ERR_UNSUPPORTED. */
    bool real_addresses;
} ferry_open_options;

/* ferry_open_with(.selector = "gpu", .memory_limit = 1 << 30) */
FERRY_API ferry_device *ferry_open_with_at(ferry_site site, const ferry_open_options *options);
#define ferry_open_with(...) ferry_open_with_at(FERRY_HERE, FERRY_OPTIONS(ferry_open_options, __VA_ARGS__))

/* The device as it was opened: portable limits and `discrete` show here. Valid until the device is closed. */
FERRY_API const ferry_device_info *ferry_device_describe_at(ferry_site site, const ferry_device *device);
#define ferry_device_describe(device) ferry_device_describe_at(FERRY_HERE, device)

/* Waits for all the device's streams, released ones too. Returns the earliest of their failures and clears them. */
FERRY_API ferry_status ferry_device_wait_at(ferry_site site, ferry_device *device);
#define ferry_device_wait(device) ferry_device_wait_at(FERRY_HERE, device)

/* Waits, then releases the device with every stream, event, program and allocation that was made from it.
 * Returns a failure that no wait has collected. NULL fails too, so that one check at the end covers the open. */
FERRY_API ferry_status ferry_close_at(ferry_site site, ferry_device *device);
#define ferry_close(device) ferry_close_at(FERRY_HERE, device)

/* State that a library keeps for each device. The address of this struct is the key, so make it a static constant. */
typedef struct ferry_state_type {
    void *(*create)(ferry_device *device); /* on failure, sets the error and returns NULL */
    void (*destroy)(void *state);          /* at close, after the last wait, while the device still works */
} ferry_state_type;

/* The device's state of this type, created on first use. Threads that race may each create one: all get the same
 * state back, and the spare ones are destroyed. */
FERRY_API void *ferry_device_state_at(ferry_site site, ferry_device *device, const ferry_state_type *type);
#define ferry_device_state(...) ferry_device_state_at(FERRY_HERE, __VA_ARGS__)

#endif

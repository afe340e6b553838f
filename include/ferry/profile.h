/* Where the time went, and what to change. FERRY_PROFILE=1 and FERRY_TRACE=file.json need none of these calls.
 *
 *     ferry_device *gpu = ferry_open_with(.profile = FERRY_PROFILE_QUIET);
 *     ...
 *     ferry_profile *profile = ferry_profile_take(gpu);
 *     printf("%.0f%% in kernels\n", 100 * profile->kernel_seconds / profile->wall_seconds);
 *     ferry_profile_release(profile);
 */
#ifndef FERRY_PROFILE_H
#define FERRY_PROFILE_H

#include <ferry/base.h>

/* The kinds of waste that a profile looks for. */
typedef enum ferry_finding_kind {
    FERRY_FINDING_TRANSFER_DOMINATED,
    FERRY_FINDING_WAIT_IN_LOOP,
    FERRY_FINDING_REPEATED_UPLOAD,
    FERRY_FINDING_ROUND_TRIP,
    FERRY_FINDING_TINY_COPIES,
    FERRY_FINDING_TINY_LAUNCHES,
    FERRY_FINDING_POOR_BLOCK,
    FERRY_FINDING_THRASHING,
    FERRY_FINDING_MAPPED_REREAD
} ferry_finding_kind;

/* Such as "wait-in-loop". */
FERRY_API const char *ferry_finding_kind_name(ferry_finding_kind kind);

/* Something that cost time, and its remedy. Owned by the profile. Ferry may add members at the end. */
typedef struct ferry_finding {
    ferry_finding_kind kind;
    ferry_site site; /* `file` is NULL if the call gave none */
    double seconds;  /* the most that the change could save */
    size_t count;    /* of the calls or migrations at fault */
    size_t bytes;    /* that they moved, or 0 */
    const char *problem;
    const char *remedy;
} ferry_finding;

/* All launches of the kernels of one name. Owned by the profile. Ferry may add members at the end. */
typedef struct ferry_kernel_times {
    const char *name;
    size_t launches;
    double seconds;
    double shortest_seconds;
    double longest_seconds;
} ferry_kernel_times;

/* One device's profile, from ferry_profile_take. Ferry may add members at the end. */
typedef struct ferry_profile {
    /* Since the open, or the last reset. The six below add up to it: each moment goes to the first that applies. */
    double wall_seconds;
    double kernel_seconds;
    double upload_seconds; /* migrations count as uploads and downloads */
    double download_seconds;
    double other_seconds; /* fills, and copies that are not between this device and the host */
    double build_seconds; /* and pinning memory for staging, which is taken out of the transfer that it delays */
    double idle_seconds;

    double transfer_seconds; /* in which any upload or download ran */
    double overlap_seconds;  /* the part of that in which a kernel ran too */

    size_t launches;
    size_t uploads;
    size_t downloads;
    size_t upload_bytes;
    size_t download_bytes;
    size_t waits;
    double wait_seconds; /* summed over the host's threads */

    size_t kernel_count;
    const ferry_kernel_times *const *kernels; /* by name; the longest in sum first */
    size_t finding_count;
    const ferry_finding *const *findings; /* the costliest first */
    const char *report;                   /* all this as FERRY_PROFILE prints it */
} ferry_profile;

/* Waits for the device's streams, without clearing their pending errors, and returns the profile so far. The caller
 * releases it, and it outlives the device. Fails unless the device was opened with a profile or a trace. */
FERRY_API ferry_profile *ferry_profile_take_at(ferry_site site, ferry_device *device);
#define ferry_profile_take(device) ferry_profile_take_at(FERRY_HERE, device)

/* Frees the profile and all that it points to. NULL is ignored. */
FERRY_API void ferry_profile_release(ferry_profile *figures);

/* Waits likewise, and restarts the profile from now, to leave out a warm-up. A trace keeps its timeline. Does nothing
 * on a device without a profile. */
FERRY_API ferry_status ferry_profile_reset_at(ferry_site site, ferry_device *device);
#define ferry_profile_reset(device) ferry_profile_reset_at(FERRY_HERE, device)

/* Marks a named range of this thread's time in the device's trace, as NVTX does. Ranges nest: an end matches this
 * thread's latest begin on that device. The name is copied. Without a trace, these only check for NULL arguments. */
FERRY_API ferry_status ferry_range_begin_at(ferry_site site, ferry_device *device, const char *name);
#define ferry_range_begin(...) ferry_range_begin_at(FERRY_HERE, __VA_ARGS__)
FERRY_API ferry_status ferry_range_end_at(ferry_site site, ferry_device *device);
#define ferry_range_end(device) ferry_range_end_at(FERRY_HERE, device)

#endif

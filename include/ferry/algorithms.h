/* What the whole kernel library shares: the choice of kernels, and their tuning.
 *
 * Every algorithm is queued on a stream and returns without waiting; a first use compiles. Its arrays may be any kind
 * of memory, at any offset that is aligned for their elements. Host arrays are shipped, and must stay alive until the
 * stream has passed the call. A refused call changes nothing and fails the stream.
 *
 * Maps, reductions without segments, histograms and sorts take host arrays that are larger than the device's memory. */
#ifndef FERRY_ALGORITHMS_H
#define FERRY_ALGORITHMS_H

#include <ferry/base.h>

/* Each algorithm is written three times. */
typedef enum ferry_family {
    FERRY_FAMILY_AUTO,     /* the best for the device */
    FERRY_FAMILY_CPU,      /* each thread walks a long contiguous run; not for GPUs */
    FERRY_FAMILY_PORTABLE, /* shaped for GPUs, in plain OpenCL 1.2 */
    FERRY_FAMILY_FAST      /* shaped for GPUs, with warp operations, which are emulated where the device has none */
} ferry_family;

/* "auto", "cpu", "portable" or "fast": the values of FERRY_FAMILY. */
FERRY_API const char *ferry_family_name(ferry_family family);

/* Makes later calls on this device use one family, in place of FERRY_FAMILY. For tests and benchmarks.
 * Fails with FERRY_ERR_UNSUPPORTED if the device cannot run it. */
FERRY_API ferry_status ferry_set_family_at(ferry_site site, ferry_device *device, ferry_family family);
#define ferry_set_family(...) ferry_set_family_at(FERRY_HERE, __VA_ARGS__)

/* The family that calls on this device use now. FERRY_FAMILY_AUTO means that this call failed. */
FERRY_API ferry_family ferry_get_family_at(ferry_site site, ferry_device *device);
#define ferry_get_family(device) ferry_get_family_at(FERRY_HERE, device)

/* Replaces tile parameters for later calls on this device, in place of FERRY_TUNING and of earlier settings:
 * "scan.threads=128,scan.vectors=4". An algorithm for which nothing is set uses what ferry_tune_library chose, or else
 * its defaults. The names belong to one release's kernels.
 * An algorithm refuses to run with a parameter that it does not have, or with a value outside its range. */
FERRY_API ferry_status ferry_set_tuning_at(ferry_site site, ferry_device *device, const char *settings);
#define ferry_set_tuning(...) ferry_set_tuning_at(FERRY_HERE, __VA_ARGS__)

/* The build options with which <ferry/warp.h> uses this device's own warp operations. Valid until it is closed. */
FERRY_API const char *ferry_warp_options_at(ferry_site site, ferry_device *device);
#define ferry_warp_options(device) ferry_warp_options_at(FERRY_HERE, device)

#endif

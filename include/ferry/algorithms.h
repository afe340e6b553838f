/* What the whole kernel library shares: the choice of kernels, and their tuning.
 *
 * Every algorithm is queued on a stream and returns without waiting; a first use compiles. Its arrays may be any kind
 * of memory, at any offset that is aligned for their elements. Host arrays are shipped, and must stay alive until the
 * stream has passed the call. A refused call changes nothing and fails the stream.
 *
 * A kernel's first use with a driver also tests it on a known input. If the driver has miscompiled it, the call takes
 * another family, or fails with FERRY_ERR_UNSUPPORTED.
 *
 * A pointer must fit the type that the call names: `T *` fits T and the other signedness, and a pointer to void, to a
 * char type or to a struct fits everything. A 16-bit integer also fits FERRY_F16 and FERRY_BF16, and a complex type and
 * that of its parts fit each other. C++ checks every pointer. C checks all but those that are options, such as
 * `.in = x`, whose type it does not show to a macro: write `.type = ferry_type_of(x)` there.
 *
 * FERRY_F16 and FERRY_BF16 are computed with as floats, on any device. An expression sees a complex number as a struct,
 * for cadd, csub, cmul, cdiv, conj, cexp, cabs, carg, creal and cimag, and makes one with cmplx(re, im).
 *
 * Maps, reductions without segments, histograms and sorts take host arrays that are larger than the device's memory. */
#ifndef FERRY_ALGORITHMS_H
#define FERRY_ALGORITHMS_H

#include <ferry/arguments.h>

/* The ferry_type of the numbers that a pointer or an array leads to. It is a constant, and evaluates nothing. */
#define ferry_type_of(pointer) FERRY_TYPE_OF_(pointer)

/* How the macros check a pointer, for a library's own: returns `type` if a pointer to `pointee` fits it. Otherwise
 * sets the error, which calls the pointer `name`, and returns FERRY_REFUSED_TYPE. An algorithm that is given that type
 * fails with that error. */
FERRY_API ferry_type ferry_check_pointee(ferry_type type, ferry_type pointee, const char *name);
#define FERRY_REFUSED_TYPE FERRY_CAST_(ferry_type, 15)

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

/* The rest is how the short forms check their pointers. */

#define FERRY_POINTERS_ FERRY_CAST_(ferry_type, 14)
#define FERRY_AS_(type, pointer, name) ferry_check_pointee(type, ferry_type_of(pointer), name)

/* The preprocessor splits `(float[]){1, 2}` and `f<a, b>()` at their commas. Such a call has too many arguments for
 * the macro that checks, and goes on as it is. */
#define FERRY_SECOND_(...) FERRY_SECOND_OF_(__VA_ARGS__)
#define FERRY_SECOND_OF_(first, second, ...) second
#define FERRY_COUNT_IS_RIGHT_(checked) ~, checked
#define FERRY_AS_THEY_ARE_(...) __VA_ARGS__
#define FERRY_TYPED_(form, ...)                                                                                      \
    FERRY_SECOND_(form##PAST_(__VA_ARGS__, FERRY_COUNT_IS_RIGHT_, ~, ~, ~, ~, ~, ~, ~, ~)(form), FERRY_AS_THEY_ARE_, \
                  ~)                                                                                                 \
    (__VA_ARGS__)

#ifdef __cplusplus
#include <ferry/typed_cpp.h>
#else
#include <ferry/typed_c.h>
#endif

#endif

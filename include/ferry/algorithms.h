/* The rules of the kernel library, the choice of its kernels, and their tuning.
 *
 * Every algorithm is queued on a stream and returns without waiting. Its results, single numbers too, are there after a
 * wait. Its arrays may be any kind of memory, at any address that is aligned for their elements. Host arrays are copied
 * to and from the device, and must stay alive until the call has finished on the stream. Maps, reductions without
 * segments, histograms and sorts also take host arrays that are larger than the device's memory, except as a table, a
 * padded array or a strided input.
 *
 * A refused call changes nothing and fails the stream. An optional output is left out by being NULL.
 *
 * The first use of each combination of call, types and expression compiles a kernel, or loads it from the disk cache.
 * With a new driver it also runs a self-test on a known input. If the driver has miscompiled the kernel, the call uses
 * another family, or fails with FERRY_ERR_UNSUPPORTED.
 *
 * A pointer must match the type that the call names. `T *` matches T of either signedness, and a pointer to void, to a
 * char type or to a struct matches everything. A 16-bit integer also matches FERRY_F16 and FERRY_BF16, and a complex
 * type and that of its parts match each other. C++ checks every pointer. C cannot check one that is an option, such as
 * `.in = x`, so write `.type = ferry_type_of(x)` there. The `_at` functions do not check these pointers.
 *
 * FERRY_F16 and FERRY_BF16 are storage types: arithmetic on them is done in float, on any device. An expression sees a
 * complex number as a struct with `re` and `im`. It has cadd, csub, cmul, cdiv, conj, cexp, cabs, carg, creal and cimag
 * for them, and cmplx(re, im) makes one. */
#ifndef FERRY_ALGORITHMS_H
#define FERRY_ALGORITHMS_H

#include <ferry/arguments.h>

/* The ferry_type of the elements of a pointer or an array. It is a constant, and does not evaluate its argument. */
#define ferry_type_of(pointer) FERRY_TYPE_OF_(pointer)

/* The macros' check of a pointer, for a library's own macros: returns `type` if a pointer to `pointee` matches it.
 * Otherwise it sets the error, which calls the pointer `name`, and returns FERRY_REFUSED_TYPE. An algorithm that is
 * given that type fails with that error. */
FERRY_API ferry_type ferry_check_pointee(ferry_type type, ferry_type pointee, const char *name);
#define FERRY_REFUSED_TYPE FERRY_CAST_(ferry_type, 15)

/* Each algorithm has three implementations, one in each family of kernels. */
typedef enum ferry_family {
    FERRY_FAMILY_AUTO,     /* the best for the device */
    FERRY_FAMILY_CPU,      /* each thread processes a long contiguous range; not for GPUs */
    FERRY_FAMILY_PORTABLE, /* for GPUs, in plain OpenCL 1.2 */
    FERRY_FAMILY_FAST      /* for GPUs, with warp operations, which are emulated where the device has none */
} ferry_family;

/* "auto", "cpu", "portable" or "fast": the values of FERRY_FAMILY. */
FERRY_API const char *ferry_family_name(ferry_family family);

/* Makes later calls on this device use one family. Overrides FERRY_FAMILY, for tests and benchmarks. Fails with
 * FERRY_ERR_UNSUPPORTED if the device cannot run it. */
FERRY_API ferry_status ferry_set_family_at(ferry_site site, ferry_device *device, ferry_family family);
#define ferry_set_family(...) ferry_set_family_at(FERRY_HERE, __VA_ARGS__)

/* The family that calls on this device use now. FERRY_FAMILY_AUTO means that this call failed. */
FERRY_API ferry_family ferry_get_family_at(ferry_site site, ferry_device *device);
#define ferry_get_family(device) ferry_get_family_at(FERRY_HERE, device)

/* Sets tile parameters for later calls on this device, such as "scan.threads=128,scan.vectors=4". This replaces
 * FERRY_TUNING and all earlier settings. An algorithm for which nothing is set uses the result of ferry_tune_library,
 * or else its defaults. An algorithm refuses to run with a parameter that it does not have, or a value outside its
 * range. The names may change between releases. */
FERRY_API ferry_status ferry_set_tuning_at(ferry_site site, ferry_device *device, const char *settings);
#define ferry_set_tuning(...) ferry_set_tuning_at(FERRY_HERE, __VA_ARGS__)

/* The build options with which <ferry/warp.h> uses this device's native warp operations. Valid until it is closed. */
FERRY_API const char *ferry_warp_options_at(ferry_site site, ferry_device *device);
#define ferry_warp_options(device) ferry_warp_options_at(FERRY_HERE, device)

/* The rest is how the calls with positional arguments, such as ferry_sum, check their pointers. */

#define FERRY_POINTERS_ FERRY_CAST_(ferry_type, 14)
#define FERRY_AS_(type, pointer, name) ferry_check_pointee(type, ferry_type_of(pointer), name)

/* The preprocessor splits `(float[]){1, 2}` and `f<a, b>()` at their commas. Such a call has too many arguments for the
 * macro that checks, so it is passed on unchecked. */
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

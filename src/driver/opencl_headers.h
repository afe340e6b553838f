/* OpenCL's headers, without the processor's intrinsics that they include for vector types which Ferry does not use.
 * With MinGW those are 50,000 lines for each source. */
#ifndef FERRY_DRIVER_OPENCL_HEADERS_H
#define FERRY_DRIVER_OPENCL_HEADERS_H

#include <stdlib.h> /* as the intrinsics do, so that a source sees the same on every processor */

#pragma push_macro("__MMX__")
#pragma push_macro("__SSE__")
#pragma push_macro("__SSE2__")
#pragma push_macro("__AVX__")
#undef __MMX__
#undef __SSE__
#undef __SSE2__
#undef __AVX__

#define CL_TARGET_OPENCL_VERSION 300
#define CL_USE_DEPRECATED_OPENCL_1_2_APIS
#include <CL/cl.h>
#include <CL/cl_ext.h>

#pragma pop_macro("__MMX__")
#pragma pop_macro("__SSE__")
#pragma pop_macro("__SSE2__")
#pragma pop_macro("__AVX__")

#endif

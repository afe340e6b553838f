/* How a scan's arrays are stored: as ELEMENT and RESULT. With NARROW_IN or NARROW_OUT, that one is a 16-bit format. */
#ifndef FERRY_KERNELS_SCAN_STORAGE_H
#define FERRY_KERNELS_SCAN_STORAGE_H

#if defined(NARROW_IN) || defined(NARROW_OUT)
#include <ferry/kernels/storage.h>
#endif

/* N is the length of a vector, or nothing. */
#ifdef NARROW_IN
#define FROM_ELEMENT(N, x) WIDEN_N(NARROW_IN, N, x)
#else
#define FROM_ELEMENT(N, x) (x)
#endif

#ifdef NARROW_OUT
#define RESULT ushort
#define TO_RESULT(N, x) NARROW_N(NARROW_OUT, N, x)
#define FROM_RESULT(x) WIDEN_N(NARROW_OUT, , x)
#else
#define RESULT ACCUMULATOR
#define TO_RESULT(N, x) (x)
#define FROM_RESULT(x) (x)
#endif

#endif

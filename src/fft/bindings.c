/* Exports the inline functions of <ferry/fft.h> for other languages, as libferry does those of <ferry.h>. */
#include <ferry.h>

#undef FERRY_API_INLINE_
#define FERRY_API_INLINE_ FERRY_API
#pragma GCC diagnostic ignored "-Wmissing-prototypes"
#include <ferry/fft.h>

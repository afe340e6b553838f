/* Memory that a stream keeps for the kernel library, from its first need until the device closes. It is outside the
 * budget, and no listener hears of it as an allocation. */
#ifndef FERRY_MEMORY_STREAM_MEMORY_H
#define FERRY_MEMORY_STREAM_MEMORY_H

#include <ferry/base.h>

#define STREAM_ZEROS_BYTES ((size_t)32 * 1024)

/* Device memory that is zero whenever none of the stream's kernels runs, since each that uses it puts it back. On
 * failure NULL, and the stream has failed. */
void *stream_zeros(ferry_site site, ferry_stream *stream);

#endif

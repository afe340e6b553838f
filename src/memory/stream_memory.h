/* Memory that a stream keeps for the kernel library, from its first need until the device closes. It is outside the
 * budget, and is not reported to listeners as an allocation. */
#ifndef FERRY_MEMORY_STREAM_MEMORY_H
#define FERRY_MEMORY_STREAM_MEMORY_H

#include <ferry/base.h>

#include <stdatomic.h>

#define STREAM_ZEROS_BYTES ((size_t)32 * 1024)
#define STREAM_MEMORY_BYTES ((size_t)65 * 1024)

/* STREAM_MEMORY_BYTES of device memory that start as zeros. The first STREAM_ZEROS_BYTES are zero whenever none of the
 * stream's kernels runs, since each that uses them puts them back. The rest is cl/kernels/chain_layout.h's. On failure
 * NULL, and the stream has failed. */
void *stream_zeros(ferry_site site, ferry_stream *stream);
/* For a stream that may have run a wrong kernel: the next call clears that memory again. */
void stream_invalidate_zeros(ferry_stream *stream);

/* Where a kernel leaves the position, plus one, of bad data. */
typedef struct error_word {
    uint64_t value;
    /* The mapped memory that it lies in. If NULL, kernels cannot reach it: `value` must be copied in stream order,
     * and its check holds the stream back as a host function does. */
    uint64_t *page;
    atomic_uint references;
    ferry_stream *stream;
    struct error_word *next; /* while it is idle */
} error_word;

/* Reads "CALL: ARRAY[position] COMPLAINT". Both names are static. */
typedef struct {
    const char *call;
    const char *array;
    char complaint[192];
} error_word_message;

/* One whose value is zero. On failure NULL, and the stream has failed. */
error_word *error_word_take(ferry_site site, ferry_stream *stream);
/* Gives it back, and queues the command that fails the stream if earlier commands have set it. */
ferry_status error_word_check(ferry_site site, ferry_stream *stream, error_word *word,
                              const error_word_message *message);

#endif

/* Reduces a trace to a digest, which is what its page shows. Jansson parses one event at a time, so that damage costs
 * only the events that it hits, and memory does not grow with their number. */
#ifndef FERRY_CLI_TRACE_READER_H
#define FERRY_CLI_TRACE_READER_H

#include "failure.h"

#include <jansson.h>

#define NEWEST_TRACE_VERSION 1
#define LATEST_MICROSECOND 1e15

enum {
    DIGEST_MAX_PROCESSES = 64, /* events of further processes and tracks are left out */
    DIGEST_MAX_TRACKS = 512,
    DIGEST_MAX_CATEGORIES = 16,  /* further ones count as the last */
    DIGEST_MAX_SLICES = 40000,   /* beyond this, short neighbours are merged */
    DIGEST_MAX_SAMPLES = 4096,   /* of counters; beyond this, they are thinned evenly */
    DIGEST_MAX_ARROW_ENDS = 4096 /* the first are kept */
};

/* The digest holds a reference to each JSON value, and NULL for one that is absent. Times are in microseconds. */
typedef struct digest_process {
    double id;
    json_t *name;
    json_t *profile; /* the latest */
} digest_process;

typedef struct digest_track {
    size_t process;
    double id;
    json_t *name;
} digest_track;

typedef struct digest_slice {
    size_t track;
    size_t category;
    double start;
    double end;
    double busy; /* less than its length if it stands for several */
    size_t count;
    json_t *name; /* absent if those have several names */
    json_t *arguments;
} digest_slice;

typedef struct trace_digest {
    size_t process_count, track_count, category_count, slice_count, sample_count, arrow_end_count;
    digest_process processes[DIGEST_MAX_PROCESSES];
    digest_track tracks[DIGEST_MAX_TRACKS];
    json_t *categories[DIGEST_MAX_CATEGORIES];
    digest_slice slices[DIGEST_MAX_SLICES];
    json_t *samples[DIGEST_MAX_SAMPLES]; /* whole events, like the next */
    json_t *arrow_ends[DIGEST_MAX_ARROW_ENDS];

    double merged_below; /* slices shorter than this may have been merged; 0 if none were */
    size_t samples_seen;
    size_t sample_step;
    size_t damaged_count;  /* events that could not be read */
    size_t left_out_count; /* events over a limit */
    bool is_cut_short;
    double version;
} trace_digest;

/* Skips damaged events, and reads as far as the bytes go. Fails only if the file is not a Ferry trace, or has a newer
 * format. */
ferry_status trace_read(const char *bytes, size_t size, trace_digest **digest);

/* Takes NULL too. */
void trace_digest_free(trace_digest *digest);

#endif

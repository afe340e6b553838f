/* What a page needs of a trace: a pure function of the bytes, in time proportional to them and in fixed memory. */
#ifndef FERRY_CLI_TRACE_READER_H
#define FERRY_CLI_TRACE_READER_H

#include "failure.h"
#include "json.h"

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

/* Every span is valid JSON within the trace's bytes, or absent. Times are in microseconds. */
typedef struct digest_process {
    double id;
    json_span name;
    json_span profile; /* the latest */
} digest_process;

typedef struct digest_track {
    size_t process;
    double id;
    json_span name;
} digest_track;

typedef struct digest_slice {
    size_t track;
    size_t category;
    double start;
    double end;
    double busy; /* less than its length if it stands for several */
    size_t count;
    json_span name; /* absent if those have several names */
    json_span arguments;
} digest_slice;

typedef struct trace_digest {
    size_t process_count, track_count, category_count, slice_count, sample_count, arrow_end_count;
    digest_process processes[DIGEST_MAX_PROCESSES];
    digest_track tracks[DIGEST_MAX_TRACKS];
    json_span categories[DIGEST_MAX_CATEGORIES];
    digest_slice slices[DIGEST_MAX_SLICES];
    json_span samples[DIGEST_MAX_SAMPLES]; /* whole events, like the next */
    json_span arrow_ends[DIGEST_MAX_ARROW_ENDS];

    double merged_below; /* slices shorter than this may have been merged; 0 if none were */
    size_t samples_seen;
    size_t sample_step;
    size_t damaged_count;  /* events that could not be read */
    size_t left_out_count; /* events over a limit */
    bool is_cut_short;
    double version;
} trace_digest;

/* Reads round damage, and up to where the bytes end. Fails only for what is no trace of Ferry's, or is one of a newer
 * format. `*digest` is for free(), and points into `bytes`. */
ferry_status trace_read(const char *bytes, size_t size, trace_digest **digest);

#endif

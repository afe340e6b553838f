/* The ordinary memory that unfinished commands may write. The record must be exact: an input that is taken for written
 * gets no snapshot, and one that is taken for unwritten gets its old bytes.
 *
 * A stream records only its own writes. Of those that it waits for, it knows the last command on each other stream, and
 * looks them up there. So an event costs the same however many writes are pending. */
#ifndef FERRY_STREAM_HOST_WRITES_H
#define FERRY_STREAM_HOST_WRITES_H

#include "driver/layout.h"
#include "stream/command.h"

typedef struct host_write host_write;
typedef struct writer_set writer_set;

/* Why a command may write an array, from the surest reason to the least. */
typedef enum {
    WRITER_NAMES_IT,
    WRITER_HAS_STACK, /* a host function that was given a pointer into a stack, or whose pointer is unknown */
    WRITER_ANY        /* any other host function */
} writer_kind;

/* A stream's record. */
typedef struct {
    /* These change under the stream's lock. */
    uint64_t latest;      /* the last command that has an entry */
    writer_set *followed; /* NULL for none */

    /* Other streams search the rest, so it needs `lock`. The queue changes under the stream's lock too. */
    os_mutex lock;
    list queue;           /* oldest first */
    list_link *unindexed; /* the first that is not in the tree, since only a search needs that */
    host_write *tree;
    uint64_t indexed_count;
} host_writes;

/* The writes that come before a point in a stream. Zero is none. */
typedef struct {
    stream_point own;
    writer_set *followed;
} earlier_writes;

/* With any lock or none. */
void earlier_writes_release(earlier_writes *earlier);

/* The rest need the stream's lock. */

/* Notes what the command at `point` may write. False if memory runs out. */
bool host_writes_note(const command *record, stream_point point);
/* Forgets the writes of the commands up to this one. */
void host_writes_retire(ferry_stream *stream, uint64_t number);
void host_writes_close(ferry_stream *stream);

/* Those before the stream's next command, to be released. */
earlier_writes host_writes_so_far(ferry_stream *stream);
/* The stream's later commands wait for these. */
ferry_status host_writes_follow(ferry_stream *stream, const earlier_writes *earlier);

/* An unfinished command that comes before the stream's next, and may write a byte of `area`. It has no stream if there
 * is none. Kinds past `least_sure` do not count, nor does the command that this thread is running. */
stream_point host_writes_find(ferry_stream *stream, box area, writer_kind least_sure);

#endif

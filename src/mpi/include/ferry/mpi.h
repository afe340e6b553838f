/* Ferry on MPI, in libferry-mpi: a device for each rank, and messages between any kinds of memory in stream order.
 *
 *     ferry_cluster *cluster = ferry_mpi_join(MPI_COMM_WORLD);
 *     ferry_stream *s = ferry_default_stream(ferry_mpi_device(cluster));
 *     ferry_launch(s, step, grid, dx, n);
 *     ferry_mpi_all_reduce(cluster, s, FERRY_F32, FERRY_OP_SUM, dx, dx, n);
 *     ferry_mpi_leave(cluster);
 *
 * A call that communicates is queued on a stream of the cluster's device and returns at once. Its memory follows the
 * rules of ferry_copy. Any thread may make one, but not from inside a host function.
 *
 * These calls return no status, because other ranks would wait for ever for one that had failed. If a call is refused,
 * its stream has failed, or its partner has left or does not answer in time, the rank prints the cause on standard
 * error and ends the whole job with MPI_Abort. */
#ifndef FERRY_MPI_H
#define FERRY_MPI_H

#include <ferry.h>

#include <mpi.h>

/* This rank's device and its links to the other ranks. */
typedef struct ferry_cluster ferry_cluster;

typedef struct ferry_mpi_options {
    size_t struct_size;
    const ferry_open_options *device; /* how to open the rank's device; its selector gives the devices to distribute */
    /* The size of one staged copy: a multiple of 8 up to 1 GiB, the same on all ranks; default 2 MiB. */
    size_t chunk_bytes;
    double timeout_seconds; /* FERRY_MPI_TIMEOUT: how long to wait for another rank, or INFINITY; default 600 */
} ferry_mpi_options;

/* Every rank of `ranks` calls this, and each opens a device: the ranks on one node take those of ferry_match_devices
 * in turn, and ranks that share a CPU split its compute units if there are enough.
 * It starts MPI if the program has not, which must otherwise have asked for MPI_THREAD_MULTIPLE.
 * If any rank fails, all return NULL with that rank's error, and MPI is finalised again if this call started it. */
FERRY_API ferry_cluster *ferry_mpi_join_at(ferry_site site, MPI_Comm ranks, const ferry_mpi_options *options);
#define ferry_mpi_join(ranks) ferry_mpi_join_at(FERRY_HERE, ranks, NULL)
#define ferry_mpi_join_with(ranks, ...) \
    ferry_mpi_join_at(FERRY_HERE, ranks, FERRY_OPTIONS(ferry_mpi_options, __VA_ARGS__))

/* Closes the device, waits until every rank has left, and finalises MPI if the join started it. A pending error that no
 * wait has returned ends the job, as does a NULL cluster. If the program omits this, MPI_Finalize does it. */
FERRY_API void ferry_mpi_leave_at(ferry_site site, ferry_cluster *cluster);
#define ferry_mpi_leave(cluster) ferry_mpi_leave_at(FERRY_HERE, cluster)

/* This rank's device, its rank and the number of ranks. Each ends the job if the cluster is NULL.
 * The cluster owns the device: do not close it. */
FERRY_API ferry_device *ferry_mpi_device_at(ferry_site site, const ferry_cluster *cluster);
#define ferry_mpi_device(cluster) ferry_mpi_device_at(FERRY_HERE, cluster)
FERRY_API int ferry_mpi_rank_at(ferry_site site, const ferry_cluster *cluster);
#define ferry_mpi_rank(cluster) ferry_mpi_rank_at(FERRY_HERE, cluster)
FERRY_API int ferry_mpi_size_at(ferry_site site, const ferry_cluster *cluster);
#define ferry_mpi_size(cluster) ferry_mpi_size_at(FERRY_HERE, cluster)

/* Ends the job with ferry_last_error() if `status` is a failure:   ferry_mpi_require(ferry_wait(s)); */
FERRY_API void ferry_mpi_require_at(ferry_site site, ferry_status status);
#define ferry_mpi_require(status) ferry_mpi_require_at(FERRY_HERE, status)

/* The highest tag of a message. The function returns it, for languages that cannot read macros. */
#define FERRY_MPI_MAX_TAG 8191
FERRY_API int ferry_mpi_max_tag(void);

/* One side of a message. Both sides must have the same number of bytes, in rows of any shape. An empty one is left out.
 * Messages with one rank and tag match in the order of their calls, even on two streams. Use two tags to overlap. */
typedef struct ferry_mpi_message {
    void *memory;
    size_t bytes; /* in each row */
    int rank;     /* the other side's; MPI_PROC_NULL leaves the message out */
    int tag;      /* 0 to FERRY_MPI_MAX_TAG; the program's own MPI messages never match these */
    size_t rows;  /* 0 for one */
    size_t pitch; /* from the start of one row to the next; 0: they follow each other */
} ferry_mpi_message;

/* The stream goes on once the other rank has begun to receive, whatever the size. So two ranks that send to each other
 * at the same point need ferry_mpi_exchange. */
FERRY_API void ferry_mpi_send_at(ferry_site site, ferry_cluster *cluster, ferry_stream *stream, const void *from,
                                 size_t bytes, int rank, int tag);
#define ferry_mpi_send(...) ferry_mpi_send_at(FERRY_HERE, __VA_ARGS__)

/* The other side of ferry_mpi_send, with the same size and tag. The stream goes on once `to` holds the message. */
FERRY_API void ferry_mpi_receive_at(ferry_site site, ferry_cluster *cluster, ferry_stream *stream, void *to,
                                    size_t bytes, int rank, int tag);
#define ferry_mpi_receive(...) ferry_mpi_receive_at(FERRY_HERE, __VA_ARGS__)

/* Queues all these sends and receives at once. The two arrays are read before the call returns. The messages advance
 * together, a chunk at a time, so a rank that is the other side of several must put them in one exchange too. What is
 * received must not overlap any other message. */
FERRY_API void ferry_mpi_exchange_at(ferry_site site, ferry_cluster *cluster, ferry_stream *stream,
                                     const ferry_mpi_message *sends, size_t send_count,
                                     const ferry_mpi_message *receives, size_t receive_count);
#define ferry_mpi_exchange(...) ferry_mpi_exchange_at(FERRY_HERE, __VA_ARGS__)

/* A rank's band, or contiguous range of rows, of an array that is distributed over the ranks in order. */
typedef struct ferry_mpi_halo_options {
    size_t struct_size;
    void *memory; /* `halo` rows, then the rank's own `rows`, then `halo` more */
    size_t row_bytes;
    size_t rows; /* at least `halo` */
    size_t halo;
    bool periodic; /* the first and last ranks are neighbours; otherwise their outer halos are left alone */
    int tag;       /* as a message's, but never matches one */
} ferry_mpi_halo_options;

/* Fills the band's halos with its neighbours' nearest rows.
 *     ferry_mpi_exchange_halos(cluster, s, .memory = band, .row_bytes = 4 * width, .rows = rows, .halo = 1); */
FERRY_API void ferry_mpi_exchange_halos_at(ferry_site site, ferry_cluster *cluster, ferry_stream *stream,
                                           const ferry_mpi_halo_options *band);
#define ferry_mpi_exchange_halos(cluster, stream, ...) \
    ferry_mpi_exchange_halos_at(FERRY_HERE, cluster, stream, FERRY_OPTIONS(ferry_mpi_halo_options, __VA_ARGS__))

/* Sets each out[i], on every rank, to all ranks' in[i] combined; `out` may be `in`. Integer sums wrap, and a minimum
 * or maximum skips NaNs. Every rank makes these calls in the same order, with the same type, operator and count. */
FERRY_API void ferry_mpi_all_reduce_at(ferry_site site, ferry_cluster *cluster, ferry_stream *stream, ferry_type type,
                                       ferry_operator op, void *out, const void *in, size_t count);
#define ferry_mpi_all_reduce(...) ferry_mpi_all_reduce_at(FERRY_HERE, FERRY_TYPED_(FERRY_MPI_ALL_REDUCE_, __VA_ARGS__))
#define FERRY_MPI_ALL_REDUCE_PAST_(cluster, stream, type, op, out, in, count, next, ...) next
#define FERRY_MPI_ALL_REDUCE_(cluster, stream, type, op, out, in, count) \
    cluster, stream, FERRY_AS_(FERRY_AS_(type, out, "out"), in, "in"), op, out, in, count

#endif

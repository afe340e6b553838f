/* libferry-mpi beside what one writes by hand: download, wait, call MPI, upload. Run it with mpirun -n 2. */
#include "support/report.h"

#include <ferry/mpi.h>

#include <stdlib.h>

enum {
    HALO_BYTES = 16384,
    HALO_ROUNDS = 200
};

typedef struct {
    ferry_cluster *cluster;
    ferry_stream *stream;
    int rank;
    unsigned rounds;
    size_t count;
    int32_t *memory;
    int32_t *pinned;
} job;

static size_t bytes_of(const job *work)
{
    return work->count * sizeof(int32_t);
}

static void finish(const job *work)
{
    bench_ok(ferry_wait(work->stream));
    MPI_Barrier(MPI_COMM_WORLD);
}

static void reset(void *context)
{
    const job *work = context;
    ferry_fill(work->stream, work->memory, &(int32_t){work->rank + 1}, sizeof(int32_t), work->count);
    finish(work);
}

static void send_by_ferry(void *context)
{
    const job *work = context;
    if (work->rank == 0)
        ferry_mpi_send(work->cluster, work->stream, work->memory, bytes_of(work), 1, 0);
    else
        ferry_mpi_receive(work->cluster, work->stream, work->memory, bytes_of(work), 0, 0);
    finish(work);
}

static void send_by_hand(void *context)
{
    const job *work = context;
    if (work->rank == 0) {
        ferry_copy_wait(work->stream, work->pinned, work->memory, bytes_of(work));
        MPI_Send(work->pinned, (int)work->count, MPI_INT32_T, 1, 0, MPI_COMM_WORLD);
    } else {
        MPI_Recv(work->pinned, (int)work->count, MPI_INT32_T, 0, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
        ferry_copy(work->stream, work->memory, work->pinned, bytes_of(work));
    }
    finish(work);
}

static void reduce_by_ferry(void *context)
{
    const job *work = context;
    ferry_mpi_all_reduce(work->cluster, work->stream, FERRY_I32, FERRY_OP_SUM, work->memory, work->memory, work->count);
    finish(work);
}

static void reduce_by_hand(void *context)
{
    const job *work = context;
    ferry_copy_wait(work->stream, work->pinned, work->memory, bytes_of(work));
    MPI_Allreduce(MPI_IN_PLACE, work->pinned, (int)work->count, MPI_INT32_T, MPI_SUM, MPI_COMM_WORLD);
    ferry_copy(work->stream, work->memory, work->pinned, bytes_of(work));
    finish(work);
}

static void halos_by_ferry(void *context)
{
    const job *work = context;
    for (int round = 0; round < HALO_ROUNDS; round++)
        ferry_mpi_exchange_halos(work->cluster, work->stream, .memory = work->memory, .row_bytes = HALO_BYTES,
                                 .rows = 1, .halo = 1);
    finish(work);
}

static void halos_by_hand(void *context)
{
    const job *work = context;
    const int other = 1 - work->rank;
    char *band = (char *)work->memory;
    char *leaving = (char *)work->pinned;
    char *arriving = leaving + HALO_BYTES;
    for (int round = 0; round < HALO_ROUNDS; round++) {
        ferry_copy_wait(work->stream, leaving, band + HALO_BYTES, HALO_BYTES);
        MPI_Sendrecv(leaving, HALO_BYTES, MPI_BYTE, other, 0, arriving, HALO_BYTES, MPI_BYTE, other, 0, MPI_COMM_WORLD,
                     MPI_STATUS_IGNORE);
        ferry_copy(work->stream, band + (size_t)other * 2 * HALO_BYTES, arriving, HALO_BYTES);
    }
    finish(work);
}

typedef struct {
    const char *name;
    void (*by_hand)(void *context);
    void (*by_ferry)(void *context);
    /* Afterwards, this rank's `count` elements from `first` on have this value. */
    size_t first;
    size_t count;
    int32_t value;
} benchmark;

static void measure(job *work, const benchmark *task)
{
    const bench_side sides[] = {{"by hand", task->by_hand, work, reset}, {task->name, task->by_ferry, work, reset}};
    for (size_t side = 0; side < 2; side++) {
        reset(work);
        sides[side].run(work);
        bench_ok(ferry_copy_wait(work->stream, work->pinned, work->memory, bytes_of(work)));
        for (size_t i = task->first; i < task->first + task->count; i++)
            bench_require(work->pinned[i] == task->value, "every element arrives");
    }
    double seconds[2];
    bench_time(sides, 2, work->rounds, seconds);
    const double amount = task->count == work->count ? (double)bytes_of(work) : 0;
    if (work->rank == 0)
        bench_report(&(bench_figure){task->name, seconds[1], sides[0].name, seconds[0], amount, "GB/s", 0});
}

int main(int argc, char **argv)
{
    job work = {.cluster = ferry_mpi_join(MPI_COMM_WORLD)};
    ferry_device *device = ferry_mpi_device(work.cluster);
    bench_require(ferry_mpi_size(work.cluster) == 2, "there are two ranks");
    work.rank = ferry_mpi_rank(work.cluster);
    work.stream = ferry_default_stream(device);

    ferry_device *reported = work.rank == 0 ? bench_begin(argc, argv) : NULL;
    /* Only rank 0 reads the command line, and both must take the same turns. */
    bool is_quick = bench_is_quick();
    MPI_Bcast(&is_quick, 1, MPI_C_BOOL, 0, MPI_COMM_WORLD);
    work.rounds = is_quick ? 1 : 5;
    work.count = ((size_t)(is_quick ? 8 : 64) << 20) / sizeof(int32_t);
    work.memory = ferry_alloc(device, FERRY_MEM_DEVICE, bytes_of(&work));
    work.pinned = ferry_alloc(device, FERRY_MEM_PINNED, bytes_of(&work));
    bench_require(work.memory && work.pinned, "the device has room");

    const size_t row = HALO_BYTES / sizeof(int32_t);
    measure(&work, &(benchmark){"send", send_by_hand, send_by_ferry, 0, work.count, 1});
    measure(&work, &(benchmark){"all-reduce", reduce_by_hand, reduce_by_ferry, 0, work.count, 3});
    measure(&work, &(benchmark){"200 halos of 16 KiB", halos_by_hand, halos_by_ferry, work.rank == 0 ? 2 * row : 0, row,
                                2 - work.rank});
    ferry_mpi_leave(work.cluster);
    return reported ? bench_end(reported) : EXIT_SUCCESS;
}

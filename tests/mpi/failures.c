/* One rank of a job that goes wrong in the way that its argument names. jobs.py starts it. */
#include <ferry/mpi.h>

#include <stdatomic.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

static const char *scenario;
static ferry_cluster *cluster;
static ferry_stream *stream;
static char *memory;
static atomic_bool all_is_queued;

static bool is(const char *name)
{
    return strcmp(scenario, name) == 0;
}

static ferry_status fail_once_all_is_queued(void *unused)
{
    (void)unused;
    while (!all_is_queued)
        usleep(100);
    return ferry_set_error(FERRY_ERR_IO, "the disk is full");
}

static int fail_to_join(void)
{
    int level = 0;
    int rank = 0;
    MPI_Init_thread(NULL, NULL, MPI_THREAD_MULTIPLE, &level);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    const ferry_open_options *card = FERRY_OPTIONS(ferry_open_options, .selector = rank == 1 ? "no such card" : NULL);
    if (!ferry_mpi_join_with(MPI_COMM_WORLD, .device = card))
        printf("%s: %s\n", ferry_status_name(ferry_last_status()), ferry_last_error());
    ferry_mpi_leave(ferry_mpi_join(MPI_COMM_WORLD));
    return MPI_Finalize();
}

/* Rank 1's part. Returns whether it goes on to the all-reduce. */
static bool misbehave(void)
{
    if (is("refused"))
        ferry_copy(stream, memory + 250, scenario, 7);
    if (is("late") || is("uncollected"))
        ferry_call(stream, fail_once_all_is_queued, NULL);
    if (is("more") || is("fewer"))
        ferry_mpi_send(cluster, stream, memory, is("more") ? 128 : 64, 0, 0);
    if (is("deadlock"))
        ferry_mpi_send(cluster, stream, memory, 1, 0, 0);
    if (is("die"))
        _exit(3);
    return !is("leave") && !is("finalize") && !is("uncollected");
}

static void act_as_first_rank(void)
{
    if (is("leave") || is("more") || is("fewer"))
        ferry_mpi_receive(cluster, stream, memory, is("fewer") ? 128 : 64, 1, 0);
    if (is("deadlock"))
        ferry_mpi_send(cluster, stream, memory, 1, 1, 0);
    if (is("rank"))
        ferry_mpi_send(cluster, stream, memory, 1, 1, 0);
    if (is("overrun"))
        ferry_mpi_receive(cluster, stream, memory, 257, 0, 0);
}

int main(int argc, char **argv)
{
    scenario = argc > 1 ? argv[1] : "nothing";
    if (is("join"))
        return fail_to_join();
    /* Whole chunks, so that "more" and "fewer" differ only in how many there are. */
    cluster = ferry_mpi_join_with(MPI_COMM_WORLD, .chunk_bytes = 64);
    stream = ferry_default_stream(ferry_mpi_device(cluster));
    memory = ferry_alloc(ferry_mpi_device(cluster), FERRY_MEM_DEVICE, 256);
    ferry_fill(stream, memory, "", 1, 256);

    const int rank = ferry_mpi_rank(cluster);
    if (rank == 0)
        act_as_first_rank();
    if (rank != 1 || misbehave())
        ferry_mpi_all_reduce(cluster, stream, is("types") && rank == 1 ? FERRY_F32 : FERRY_I32, FERRY_OP_SUM, memory,
                             memory, is("counts") && rank == 1 ? 2 : 1);
    all_is_queued = true;
    if (is("finalize"))
        MPI_Finalize();
    else
        ferry_mpi_leave(cluster);
    puts("not reached");
    return 0;
}

/* One rank of a job in which everything should work. jobs.py starts it. */
#include <ferry/mpi.h>

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define CHUNK ((size_t)4096)
#define ROOM (8 * CHUNK)

#define expect(holds) ferry_mpi_require((holds) ? FERRY_OK : ferry_set_error(FERRY_ERR_USER, "not true: %s", #holds))

static ferry_cluster *cluster;
static ferry_device *device;
static ferry_stream *stream;
static int rank;
static int size;

static unsigned char byte_of(int owner, size_t at)
{
    return (unsigned char)(((at + 1) * 2654435761U + (size_t)owner * 40503U * (at + 7)) >> 9);
}

static unsigned char *own_bytes(ferry_memory_kind kind)
{
    static unsigned char bytes[ROOM];
    for (size_t at = 0; at < ROOM; at++)
        bytes[at] = byte_of(rank, at);
    unsigned char *memory = kind == FERRY_MEM_HOST ? malloc(ROOM) : ferry_alloc(device, kind, ROOM);
    ferry_mpi_require(ferry_copy_wait(stream, memory, bytes, ROOM));
    return memory;
}

static const unsigned char *fetch(const void *memory)
{
    static unsigned char bytes[ROOM];
    ferry_mpi_require(ferry_copy_wait(stream, bytes, memory, ROOM));
    return bytes;
}

static bool holds(const unsigned char *bytes, int owner, size_t from, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        if (bytes[i] != byte_of(owner, from + i))
            return false;
    }
    return true;
}

static int rank_at(int distance)
{
    return (rank + distance + size) % size;
}

static void a_message_goes_round_the_ring_with_no_wait_between(ferry_memory_kind kind)
{
    static const size_t sizes[] = {0, 1, CHUNK - 1, CHUNK, CHUNK + 1, 2 * CHUNK, 5 * CHUNK + 3};
    for (size_t i = 0; i < sizeof sizes / sizeof *sizes; i++) {
        const size_t bytes = sizes[i];
        unsigned char *memory = own_bytes(kind);
        if (rank == 0)
            ferry_mpi_send(cluster, stream, memory + ROOM - bytes, bytes, 1, FERRY_MPI_MAX_TAG);
        ferry_mpi_receive(cluster, stream, memory + 1, bytes, rank_at(-1), FERRY_MPI_MAX_TAG);
        if (rank != 0)
            ferry_mpi_send(cluster, stream, memory + 1, bytes, rank_at(1), FERRY_MPI_MAX_TAG);
        const unsigned char *seen = fetch(memory);
        expect(holds(seen + 1, 0, ROOM - bytes, bytes));
        expect(holds(seen, rank, 0, 1) && holds(seen + 1 + bytes, rank, 1 + bytes, ROOM - 1 - bytes));
        if (kind == FERRY_MEM_HOST)
            free(memory);
        else
            ferry_free(memory);
    }
}

static void an_exchange_changes_the_shape_of_rows_and_outlives_a_free(void)
{
    unsigned char *from = own_bytes(FERRY_MEM_DEVICE);
    unsigned char *to = own_bytes(FERRY_MEM_DEVICE);
    const ferry_mpi_message sends[] = {
        {.memory = from, .bytes = 300, .rank = rank_at(1), .rows = 50, .pitch = 500},
        {.memory = from + 7, .bytes = 5, .rank = rank_at(1)},
        {.rank = MPI_PROC_NULL, .bytes = 9},
    };
    const ferry_mpi_message receives[] = {
        {.memory = to, .bytes = 5000, .rank = rank_at(-1), .rows = 3, .pitch = 5001},
        {.memory = to + 20000, .bytes = 5, .rank = rank_at(-1)},
    };
    ferry_mpi_exchange(cluster, stream, sends, 3, receives, 2);
    ferry_mpi_require(ferry_free(from));
    const unsigned char *seen = fetch(to);
    for (size_t i = 0; i < 15000; i++)
        expect(seen[i / 5000 * 5001 + i % 5000] == byte_of(rank_at(-1), i / 300 * 500 + i % 300));
    expect(holds(seen + 5000, rank, 5000, 1) && holds(seen + 20000, rank_at(-1), 7, 5));
}

static void halos_get_the_neighbours_rows(bool periodic, size_t row)
{
    unsigned char *band = own_bytes(FERRY_MEM_DEVICE);
    ferry_mpi_exchange_halos(cluster, stream, .memory = band, .row_bytes = row, .rows = 3, .halo = 2,
                             .periodic = periodic);
    const unsigned char *seen = fetch(band);
    expect(periodic || rank > 0 ? holds(seen, rank_at(-1), 3 * row, 2 * row) : holds(seen, rank, 0, 2 * row));
    expect(holds(seen + 2 * row, rank, 2 * row, 3 * row));
    expect(periodic || rank < size - 1 ? holds(seen + 5 * row, rank_at(1), 2 * row, 2 * row)
                                       : holds(seen + 5 * row, rank, 5 * row, 2 * row));
}

/* As a number that orders like the element: its bits, with the sign flipped if it has one. */
static uint64_t element_of(int owner, size_t at, size_t width, uint64_t sign)
{
    uint64_t bits = 0;
    for (size_t i = 0; i < width; i++)
        ((unsigned char *)&bits)[i] = byte_of(owner, at + i);
    return bits ^ sign;
}

static uint64_t combined(ferry_operator op, size_t at, size_t width, uint64_t sign)
{
    uint64_t result = element_of(0, at, width, sign);
    for (int owner = 1; owner < size; owner++) {
        const uint64_t value = element_of(owner, at, width, sign);
        if (op == FERRY_OP_SUM)
            result += value;
        else if ((value < result) == (op == FERRY_OP_MIN))
            result = value;
    }
    return result ^ sign;
}

static void integers_reduce(ferry_type type, ferry_operator op)
{
    const size_t width = ferry_type_size(type);
    const bool is_signed = ferry_type_name(type)[0] != 'u';
    const uint64_t sign = is_signed && op != FERRY_OP_SUM ? (uint64_t)1 << (8 * width - 1) : 0;
    const size_t bytes = 2 * CHUNK + 24;
    unsigned char *in = own_bytes(FERRY_MEM_DEVICE);
    unsigned char *out = op == FERRY_OP_MIN ? in : own_bytes(FERRY_MEM_DEVICE);
    ferry_mpi_all_reduce(cluster, stream, type, op, out, in, bytes / width);
    const unsigned char *seen = fetch(out);
    for (size_t at = 0; at < bytes; at += width) {
        const uint64_t expected = combined(op, at, width, sign);
        expect(memcmp(seen + at, &expected, width) == 0);
    }
    expect(holds(seen + bytes, rank, bytes, ROOM - bytes));
}

static void reals_reduce_and_extremes_skip_nans(void)
{
    float least[] = {rank == 0 ? NAN : (float)rank, rank == size - 1 ? NAN : (float)-rank, NAN};
    double greatest[] = {rank == 0 ? (double)NAN : -rank, rank == size - 1 ? (double)NAN : rank};
    double sum = rank + 0.5;
    ferry_mpi_all_reduce(cluster, stream, FERRY_F32, FERRY_OP_MIN, least, least, 3);
    ferry_mpi_all_reduce(cluster, stream, FERRY_F64, FERRY_OP_MAX, greatest, greatest, 2);
    ferry_mpi_all_reduce(cluster, stream, FERRY_F64, FERRY_OP_SUM, &sum, &sum, 1);
    ferry_mpi_all_reduce(cluster, stream, FERRY_F64, FERRY_OP_SUM, NULL, NULL, 0);
    ferry_mpi_require(ferry_wait(stream));
    expect(least[0] == 1 && least[1] == (float)(2 - size) && isnan(least[2]));
    expect(greatest[0] == -1 && greatest[1] == size - 2 && sum == size * size / 2.0);
}

/* Each rank holds back another of its two streams, so the reductions become ready in opposite orders. */
static void reductions_keep_their_order_across_streams(void)
{
    ferry_stream *streams[] = {ferry_stream_create(device), ferry_stream_create(device)};
    const size_t delay_bytes = (size_t)8 << 20;
    ferry_fill(streams[rank % 2], ferry_alloc(device, FERRY_MEM_DEVICE, delay_bytes), "", 1, delay_bytes);
    int32_t sums[] = {1, 1000};
    for (size_t i = 0; i < 2; i++)
        ferry_mpi_all_reduce(cluster, streams[i], FERRY_I32, FERRY_OP_SUM, &sums[i], &sums[i], 1);
    ferry_mpi_require(ferry_device_wait(device));
    expect(sums[0] == size && sums[1] == 1000 * size);
}

/* Likewise for messages with one tag. */
static void messages_keep_their_order_across_streams(void)
{
    ferry_stream *streams[] = {ferry_stream_create(device), ferry_stream_create(device)};
    const size_t delay_bytes = (size_t)8 << 20;
    ferry_fill(streams[rank % 2], ferry_alloc(device, FERRY_MEM_DEVICE, delay_bytes), "", 1, delay_bytes);
    int32_t bands[2][3] = {{0, 1, 0}, {0, 1000, 0}};
    for (size_t i = 0; i < 2; i++)
        ferry_mpi_exchange_halos(cluster, streams[i], .memory = bands[i], .row_bytes = sizeof **bands, .rows = 1,
                                 .halo = 1, .periodic = true);
    ferry_mpi_require(ferry_device_wait(device));
    expect(bands[0][0] == 1 && bands[0][2] == 1 && bands[1][0] == 1000 && bands[1][2] == 1000);
}

static void queued_messages_share_their_staging(void)
{
    ferry_memory_usage before;
    ferry_memory_usage after;
    unsigned char *band = own_bytes(FERRY_MEM_DEVICE);
    for (int round = 0; round < 20; round++) {
        ferry_mpi_exchange_halos(cluster, stream, .memory = band, .row_bytes = CHUNK, .rows = 1, .halo = 1);
        ferry_mpi_require(ferry_memory_describe(device, round == 0 ? &before : &after));
    }
    expect(after.pinned == before.pinned);
}

int main(void)
{
    cluster = ferry_mpi_join_with(MPI_COMM_WORLD, .chunk_bytes = CHUNK, .timeout_seconds = 60);
    device = ferry_mpi_device(cluster);
    stream = ferry_default_stream(device);
    rank = ferry_mpi_rank(cluster);
    size = ferry_mpi_size(cluster);

    for (ferry_memory_kind kind = FERRY_MEM_HOST; kind <= FERRY_MEM_MANAGED; kind++)
        a_message_goes_round_the_ring_with_no_wait_between(kind);
    an_exchange_changes_the_shape_of_rows_and_outlives_a_free();
    halos_get_the_neighbours_rows(false, 100);
    halos_get_the_neighbours_rows(true, CHUNK + 5);
    for (ferry_type type = FERRY_I8; type <= FERRY_U64; type++) {
        for (ferry_operator op = FERRY_OP_SUM; op <= FERRY_OP_MAX; op++)
            integers_reduce(type, op);
    }
    reals_reduce_and_extremes_skip_nans();
    reductions_keep_their_order_across_streams();
    messages_keep_their_order_across_streams();
    queued_messages_share_their_staging();

    const ferry_device_info *info = ferry_device_describe(device);
    printf("rank %d passed on device %zu, from unit %u, with %u\n", rank, info->index, info->first_compute_unit,
           info->compute_units);
    ferry_mpi_leave(cluster);
    return 0;
}

/* The public calls that send and receive: checks, then an exchange. */
#include "exchange.h"
#include "job.h"

enum {
    MAX_MESSAGES = 1 << 20
};

/* Before anything is sent, so that the other rank never gets half of a message that is refused. */
static void check_memory(ferry_site site, const char *role, const ferry_mpi_message *message, size_t span)
{
    ferry_pointer_info owner;
    job_require(ferry_pointer_describe_at(site, message->memory, &owner, sizeof owner));
    if (owner.kind == FERRY_MEM_HOST)
        return;
    const size_t left = owner.bytes - (size_t)((char *)message->memory - (char *)owner.base);
    if (span > left)
        job_refuse(site, "the message %s rank %d spans %zu bytes, but its allocation ends after %zu", role,
                   message->rank, span, left);
}

static void add_endpoint(exchange *transfer, const ferry_mpi_message *message, bool is_send, channel through)
{
    const ferry_site site = transfer->site;
    const char *role = is_send ? "to" : "from";
    if (message->rank == MPI_PROC_NULL)
        return;
    if (message->rank < 0 || message->rank >= transfer->cluster->size)
        job_refuse(site, "a message is %s rank %d, but the ranks are 0 to %d", role, message->rank,
                   transfer->cluster->size - 1);
    if (message->tag < 0 || message->tag > FERRY_MPI_MAX_TAG)
        job_refuse(site, "the tag is %d. Use one from 0 to %d.", message->tag, FERRY_MPI_MAX_TAG);
    if (message->bytes == 0)
        return;

    const size_t rows = message->rows > 0 ? message->rows : 1;
    const size_t pitch = message->pitch > 0 ? message->pitch : message->bytes;
    if (pitch < message->bytes)
        job_refuse(site, "the pitch is %zu, less than a row's %zu bytes. Pitches count bytes.", pitch, message->bytes);
    if (rows > PTRDIFF_MAX / pitch)
        job_refuse(site, "the message %s rank %d is larger than any memory", role, message->rank);
    check_memory(site, role, message, (rows - 1) * pitch + message->bytes);
    transfer->endpoints[transfer->endpoint_count++] = (endpoint){
        .memory = message->memory,
        .row_bytes = message->bytes,
        .pitch = pitch,
        .bytes = rows * message->bytes,
        .rank = message->rank,
        .wire_tag = message->tag * CHANNELS + (int)through,
        .is_send = is_send,
    };
}

void ferry_mpi_exchange_at(ferry_site site, ferry_cluster *cluster, ferry_stream *stream,
                           const ferry_mpi_message *sends, size_t send_count, const ferry_mpi_message *receives,
                           size_t receive_count)
{
    staging_check_stream(site, cluster, stream);
    if ((send_count > 0 && !sends) || (receive_count > 0 && !receives))
        job_refuse(site, "an array of messages is NULL, and its count is not 0");
    if (send_count > MAX_MESSAGES || receive_count > MAX_MESSAGES)
        job_refuse(site, "an exchange takes at most %d messages each way", MAX_MESSAGES);

    exchange *transfer = exchange_create(site, cluster, stream, send_count + receive_count);
    for (size_t i = 0; i < send_count; i++)
        add_endpoint(transfer, &sends[i], true, CHANNEL_MESSAGES);
    for (size_t i = 0; i < receive_count; i++)
        add_endpoint(transfer, &receives[i], false, CHANNEL_MESSAGES);
    exchange_queue(transfer);
}

void ferry_mpi_send_at(ferry_site site, ferry_cluster *cluster, ferry_stream *stream, const void *from, size_t bytes,
                       int rank, int tag)
{
    const ferry_mpi_message message = {.memory = (void *)from, .bytes = bytes, .rank = rank, .tag = tag};
    ferry_mpi_exchange_at(site, cluster, stream, &message, 1, NULL, 0);
}

void ferry_mpi_receive_at(ferry_site site, ferry_cluster *cluster, ferry_stream *stream, void *to, size_t bytes,
                          int rank, int tag)
{
    const ferry_mpi_message message = {.memory = to, .bytes = bytes, .rank = rank, .tag = tag};
    ferry_mpi_exchange_at(site, cluster, stream, NULL, 0, &message, 1);
}

/* The halo's worth of rows from `row` on, counted from the start of the band's memory, for the rank `step` away. */
static ferry_mpi_message rows_for(const ferry_cluster *cluster, const ferry_mpi_halo_options *band, size_t row,
                                  int step)
{
    const int rank = cluster->rank + step;
    const bool exists = band->periodic || (rank >= 0 && rank < cluster->size);
    return (ferry_mpi_message){
        .memory = (char *)band->memory + row * band->row_bytes,
        .bytes = band->halo * band->row_bytes,
        .rank = exists ? (rank + cluster->size) % cluster->size : MPI_PROC_NULL,
        .tag = band->tag,
    };
}

void ferry_mpi_exchange_halos_at(ferry_site site, ferry_cluster *cluster, ferry_stream *stream,
                                 const ferry_mpi_halo_options *band)
{
    staging_check_stream(site, cluster, stream);
    ferry_mpi_halo_options full;
    job_require(ferry_read_options_at(site, &full, sizeof full, band));
    if (full.halo == 0 || full.row_bytes == 0)
        return;
    if (full.rows < full.halo)
        job_refuse(site, "the band has %zu rows, too few to fill its neighbours' halos of %zu. Use fewer ranks.",
                   full.rows, full.halo);
    if (full.rows > PTRDIFF_MAX / 3 / full.row_bytes)
        job_refuse(site, "the band is larger than any memory");
    job_require(ferry_pointer_describe_at(site, full.memory, &(ferry_pointer_info){0}, sizeof(ferry_pointer_info)));

    const ferry_mpi_message first_rows = rows_for(cluster, &full, full.halo, -1);
    const ferry_mpi_message last_rows = rows_for(cluster, &full, full.rows, +1);
    const ferry_mpi_message halo_before = rows_for(cluster, &full, 0, -1);
    const ferry_mpi_message halo_after = rows_for(cluster, &full, full.halo + full.rows, +1);
    exchange *transfer = exchange_create(site, cluster, stream, 4);
    add_endpoint(transfer, &first_rows, true, CHANNEL_TO_LOWER_RANK);
    add_endpoint(transfer, &last_rows, true, CHANNEL_TO_HIGHER_RANK);
    add_endpoint(transfer, &halo_before, false, CHANNEL_TO_HIGHER_RANK);
    add_endpoint(transfer, &halo_after, false, CHANNEL_TO_LOWER_RANK);
    exchange_queue(transfer);
}

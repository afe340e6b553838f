#include "exchange.h"

#include "job.h"
#include "progress_thread.h"
#include "watchdog.h"

#include <stdio.h>
#include <stdlib.h>

static size_t chunk_size(const exchange *transfer, const endpoint *side, size_t chunk)
{
    return smaller(transfer->cluster->chunk_bytes, side->bytes - chunk * transfer->cluster->chunk_bytes);
}

/* Sends are synchronous, so that a program which works with small messages does not deadlock with large ones. */
static void post(exchange *transfer, endpoint *side, size_t chunk)
{
    if (chunk >= side->chunks)
        return;
    ferry_cluster *cluster = transfer->cluster;
    char *slot = side->slots[chunk % SLOTS];
    MPI_Request *request = &side->requests[chunk % SLOTS];
    const int bytes = (int)chunk_size(transfer, side, chunk);
    peer *other = &cluster->peers[side->rank];
    if (chunk == 0)
        atomic_fetch_add(side->is_send ? &other->sends : &other->receives, 1);
    job_require_mpi(transfer->site,
                    side->is_send
                        ? MPI_Issend(slot, bytes, MPI_BYTE, side->rank, side->wire_tag, cluster->ranks, request)
                        : MPI_Irecv(slot, bytes, MPI_BYTE, side->rank, side->wire_tag, cluster->ranks, request));
}

static void check_size(const exchange *transfer, const endpoint *side, size_t chunk, int code, const MPI_Status *status)
{
    int kind = MPI_SUCCESS;
    int received = 0;
    MPI_Error_class(code, &kind);
    if (code == MPI_SUCCESS)
        MPI_Get_count(status, MPI_BYTE, &received);
    if (kind == MPI_ERR_TRUNCATE || (code == MPI_SUCCESS && (size_t)received != chunk_size(transfer, side, chunk)))
        job_refuse(transfer->site, "rank %d sends %s than the %zu bytes that this rank receives with tag %d",
                   side->rank, kind == MPI_ERR_TRUNCATE ? "more" : "fewer", side->bytes, side->wire_tag / CHANNELS);
}

static void complete(exchange *transfer, endpoint *side, size_t chunk)
{
    if (chunk >= side->chunks)
        return;
    char awaited[80];
    snprintf(awaited, sizeof awaited, "rank %d to %s %s with tag %d", side->rank, side->is_send ? "receive" : "send",
             side->wire_tag % CHANNELS == CHANNEL_MESSAGES ? "a message" : "a halo", side->wire_tag / CHANNELS);
    watchdog waiting = {.cluster = transfer->cluster, .site = transfer->site, .awaited = awaited};
    MPI_Status status;
    const int code = watchdog_wait(&waiting, &side->requests[chunk % SLOTS], &status);
    if (!side->is_send)
        check_size(transfer, side, chunk, code, &status);
    job_require_mpi(transfer->site, code);
}

static void exchange_release(exchange *transfer)
{
    if (--transfer->references == 0)
        free(transfer);
}

/* Both sides post all their first chunks, then all their second ones: so messages with one tag keep their order. */
static void post_round(exchange *transfer, bool sends, size_t chunk)
{
    for (endpoint *side = transfer->endpoints; side < transfer->endpoints + transfer->endpoint_count; side++) {
        if (side->is_send == sends)
            post(transfer, side, chunk);
    }
}

static void complete_round(exchange *transfer, bool sends, size_t chunk)
{
    for (endpoint *side = transfer->endpoints; side < transfer->endpoints + transfer->endpoint_count; side++) {
        if (side->is_send == sends)
            complete(transfer, side, chunk);
    }
}

static bool share_a_tag(const exchange *a, const exchange *b)
{
    for (const endpoint *one = a->endpoints; one < a->endpoints + a->endpoint_count; one++) {
        for (const endpoint *other = b->endpoints; other < b->endpoints + b->endpoint_count; other++) {
            if (one->rank == other->rank && one->wire_tag == other->wire_tag && one->is_send == other->is_send)
                return true;
        }
    }
    return false;
}

static bool is_next_with_its_tags(const exchange *transfer)
{
    pthread_mutex_lock(&transfer->cluster->exchanges_lock);
    const list_link *earlier = transfer->link.previous;
    while (earlier && !share_a_tag(CONTAINER_OF(earlier, const exchange, link), transfer))
        earlier = earlier->previous;
    pthread_mutex_unlock(&transfer->cluster->exchanges_lock);
    return !earlier;
}

/* MPI matches the messages of one tag in the order that they are posted, which streams must not change. */
static void begin(exchange *transfer)
{
    watchdog waiting = {.cluster = transfer->cluster,
                        .site = transfer->site,
                        .awaited = "an earlier message with its tag on another stream"};
    while (!is_next_with_its_tags(transfer))
        watchdog_pause(&waiting);
    post_round(transfer, false, 0);
}

static void take_step(void *argument)
{
    const bool sends = true;
    const bool receives = false;
    exchange *transfer = argument;
    const size_t round = transfer->steps_taken++;
    job_require_stream(transfer->site, transfer->stream);
    if (round == 0)
        begin(transfer);
    else
        progress_thread_release(transfer->cluster);
    post_round(transfer, sends, round);
    post_round(transfer, receives, round + 1);

    complete_round(transfer, receives, round);
    if (round > 0)
        complete_round(transfer, sends, round - 1);
    if (round + 1 < transfer->rounds) {
        progress_thread_acquire(transfer->cluster);
        return;
    }
    complete_round(transfer, sends, round);
    pthread_mutex_lock(&transfer->cluster->exchanges_lock);
    list_remove(&transfer->cluster->exchanges, &transfer->link);
    pthread_mutex_unlock(&transfer->cluster->exchanges_lock);
    exchange_release(transfer);
}

/* A chunk may begin and end inside a row, which takes up to three copies. */
static void copy_chunk(const exchange *transfer, const endpoint *side, size_t chunk)
{
    char *slot = side->slots[chunk % SLOTS];
    size_t at = chunk * transfer->cluster->chunk_bytes;
    for (const size_t end = at + chunk_size(transfer, side, chunk); at < end;) {
        const size_t column = at % side->row_bytes;
        const size_t bytes = smaller(side->row_bytes - column, end - at);
        const size_t rows = bytes == side->row_bytes ? (end - at) / bytes : 1;
        char *place = side->memory + at / side->row_bytes * side->pitch + column;
        job_require(ferry_copy_strided_at(transfer->site, transfer->stream,
                                          FERRY_OPTIONS(ferry_copy_strided_options, .to = side->is_send ? slot : place,
                                                        .from = side->is_send ? place : slot, .row_bytes = bytes,
                                                        .rows = rows, .to_row_pitch = side->is_send ? 0 : side->pitch,
                                                        .from_row_pitch = side->is_send ? side->pitch : 0)));
        slot += rows * bytes;
        at += rows * bytes;
    }
}

static void copy_round(const exchange *transfer, bool sends, size_t chunk)
{
    for (const endpoint *side = transfer->endpoints; side < transfer->endpoints + transfer->endpoint_count; side++) {
        if (side->is_send == sends && chunk < side->chunks)
            copy_chunk(transfer, side, chunk);
    }
}

/* Gives each endpoint its slots in `memory`, unless that is NULL, and returns the bytes that they take. */
static size_t lay_out_slots(exchange *transfer, char *memory)
{
    const size_t cache_line = 64;
    size_t used = 0;
    for (endpoint *side = transfer->endpoints; side < transfer->endpoints + transfer->endpoint_count; side++) {
        for (size_t chunk = 0; chunk < smaller(SLOTS, side->chunks); chunk++) {
            side->slots[chunk] = memory ? memory + used : NULL;
            used += (chunk_size(transfer, side, chunk) + cache_line - 1) / cache_line * cache_line;
        }
    }
    return used;
}

exchange *exchange_create(ferry_site site, ferry_cluster *cluster, ferry_stream *stream, size_t room)
{
    exchange *transfer = job_allocate(site, 1, sizeof *transfer + room * sizeof(endpoint));
    transfer->site = site;
    transfer->cluster = cluster;
    transfer->stream = stream;
    return transfer;
}

void exchange_queue(exchange *transfer)
{
    for (endpoint *side = transfer->endpoints; side < transfer->endpoints + transfer->endpoint_count; side++) {
        side->chunks = side->bytes / transfer->cluster->chunk_bytes + 1;
        transfer->rounds = side->chunks > transfer->rounds ? side->chunks : transfer->rounds;
    }
    transfer->references = transfer->rounds > 0 ? 2 : 1;

    staging_buffer *own =
        staging_acquire(transfer->site, transfer->cluster, transfer->stream, lay_out_slots(transfer, NULL));
    lay_out_slots(transfer, own->memory);
    /* The staging buffer is still locked here, so exchanges from two threads on one stream are listed in the stream's
     * order. */
    pthread_mutex_lock(&transfer->cluster->exchanges_lock);
    if (transfer->rounds > 0)
        list_append(&transfer->cluster->exchanges, &transfer->link);
    pthread_mutex_unlock(&transfer->cluster->exchanges_lock);
    for (size_t round = 0; round < transfer->rounds; round++) {
        copy_round(transfer, true, round);
        /* ferry_call would be skipped after an error, and the other ranks would be left waiting. */
        job_require(ferry_defer_at(transfer->site, transfer->stream, take_step, transfer));
        copy_round(transfer, false, round);
    }
    staging_release(own);
    exchange_release(transfer);
}

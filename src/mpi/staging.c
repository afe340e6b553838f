#include "staging.h"

#include "job.h"

#include <stdlib.h>

void staging_check_stream(ferry_site site, const ferry_cluster *cluster, ferry_stream *stream)
{
    job_require_cluster(site, cluster);
    job_require_stream(site, stream);
    if (ferry_stream_device_at(site, stream) != cluster->device)
        job_refuse(site, "the stream is not on the cluster's device. Use one of ferry_mpi_device(cluster).");
    if (ferry_is_recording(stream))
        job_refuse(site, "a message cannot be recorded in a graph. Send it between replays.");
}

static staging_buffer *buffer_of(ferry_site site, ferry_cluster *cluster, ferry_stream *stream)
{
    pthread_mutex_lock(&cluster->staging_lock);
    staging_buffer *found = cluster->staging_buffers;
    while (found && found->stream != stream)
        found = found->next;
    if (!found) {
        found = job_allocate(site, 1, sizeof *found);
        found->stream = stream;
        pthread_mutex_init(&found->lock, NULL);
        found->next = cluster->staging_buffers;
        cluster->staging_buffers = found;
    }
    pthread_mutex_unlock(&cluster->staging_lock);
    return found;
}

static void free_outgrown(void *memory)
{
    ferry_free_at(FERRY_NOWHERE, memory);
}

staging_buffer *staging_acquire(ferry_site site, ferry_cluster *cluster, ferry_stream *stream, size_t bytes)
{
    staging_buffer *own = buffer_of(site, cluster, stream);
    pthread_mutex_lock(&own->lock);
    if (bytes <= own->bytes)
        return own;
    /* ferry_free knows of queued copies, but not of the steps that give the memory to MPI. */
    if (own->memory)
        job_require(ferry_defer_at(site, stream, free_outgrown, own->memory));
    own->bytes = bytes > 2 * own->bytes ? bytes : 2 * own->bytes;
    own->memory = ferry_alloc_at(site, cluster->device, FERRY_MEM_PINNED, own->bytes);
    if (!own->memory)
        job_end();
    return own;
}

void staging_release(staging_buffer *opened)
{
    pthread_mutex_unlock(&opened->lock);
}

void staging_free_all(ferry_cluster *cluster)
{
    while (cluster->staging_buffers) {
        staging_buffer *first = cluster->staging_buffers;
        cluster->staging_buffers = first->next;
        pthread_mutex_destroy(&first->lock);
        free(first);
    }
}

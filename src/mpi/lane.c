#include "lane.h"

#include "job.h"

#include <stdlib.h>

void lane_check(ferry_site site, const ferry_cluster *cluster, ferry_stream *stream)
{
    job_require_cluster(site, cluster);
    job_require_stream(site, stream);
    if (ferry_stream_device_at(site, stream) != cluster->device)
        job_refuse(site, "the stream is not on the cluster's device. Use one of ferry_mpi_device(cluster).");
    if (ferry_is_recording(stream))
        job_refuse(site, "a message cannot be recorded in a graph. Send it between replays.");
}

static lane *lane_of(ferry_site site, ferry_cluster *cluster, ferry_stream *stream)
{
    pthread_mutex_lock(&cluster->lanes_lock);
    lane *found = cluster->lanes;
    while (found && found->stream != stream)
        found = found->next;
    if (!found) {
        found = job_allocate(site, 1, sizeof *found);
        found->stream = stream;
        pthread_mutex_init(&found->lock, NULL);
        found->next = cluster->lanes;
        cluster->lanes = found;
    }
    pthread_mutex_unlock(&cluster->lanes_lock);
    return found;
}

static void free_outgrown(void *memory)
{
    ferry_free_at(FERRY_NOWHERE, memory);
}

lane *lane_open(ferry_site site, ferry_cluster *cluster, ferry_stream *stream, size_t bytes)
{
    lane *own = lane_of(site, cluster, stream);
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

void lane_close(lane *opened)
{
    pthread_mutex_unlock(&opened->lock);
}

void lanes_free(ferry_cluster *cluster)
{
    while (cluster->lanes) {
        lane *first = cluster->lanes;
        cluster->lanes = first->next;
        pthread_mutex_destroy(&first->lock);
        free(first);
    }
}

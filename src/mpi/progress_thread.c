#include "progress_thread.h"

#include <time.h>

static void *poll_mpi(void *argument)
{
    ferry_cluster *cluster = argument;
    progress_thread *own = &cluster->progress;
    pthread_mutex_lock(&own->lock);
    while (!own->must_stop) {
        if (own->users == 0) {
            pthread_cond_wait(&own->changed, &own->lock);
            continue;
        }
        pthread_mutex_unlock(&own->lock);
        /* A probe that finds nothing is the portable way to ask for progress, and this tag is never sent. */
        int found = 0;
        MPI_Iprobe(MPI_ANY_SOURCE, CHANNELS + CHANNEL_FINAL_COUNTS, cluster->ranks, &found, MPI_STATUS_IGNORE);
        nanosleep(&(struct timespec){.tv_nsec = 10000}, NULL);
        pthread_mutex_lock(&own->lock);
    }
    pthread_mutex_unlock(&own->lock);
    return NULL;
}

void progress_thread_init(progress_thread *idle)
{
    pthread_mutex_init(&idle->lock, NULL);
    pthread_cond_init(&idle->changed, NULL);
}

void progress_thread_destroy(progress_thread *idle)
{
    pthread_mutex_lock(&idle->lock);
    idle->must_stop = true;
    pthread_cond_signal(&idle->changed);
    pthread_mutex_unlock(&idle->lock);
    if (idle->is_running)
        pthread_join(idle->thread, NULL);
    pthread_cond_destroy(&idle->changed);
    pthread_mutex_destroy(&idle->lock);
}

/* If the thread cannot start, only the overlap is lost. It inherits the blocked signals of the stream's worker. */
void progress_thread_acquire(ferry_cluster *cluster)
{
    progress_thread *own = &cluster->progress;
    pthread_mutex_lock(&own->lock);
    if (!own->is_running)
        own->is_running = pthread_create(&own->thread, NULL, poll_mpi, cluster) == 0;
    own->users++;
    pthread_cond_signal(&own->changed);
    pthread_mutex_unlock(&own->lock);
}

void progress_thread_release(ferry_cluster *cluster)
{
    pthread_mutex_lock(&cluster->progress.lock);
    cluster->progress.users--;
    pthread_mutex_unlock(&cluster->progress.lock);
}

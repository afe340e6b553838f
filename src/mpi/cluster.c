/* Joins and leaves a cluster. Both are collective, and a rank that cannot join makes all ranks fail with its error. */
#include "cluster.h"

#include "job.h"
#include "operators.h"
#include "placement.h"
#include "progress_thread.h"
#include "staging.h"
#include "watchdog.h"

#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define DEFAULT_CHUNK_BYTES ((size_t)2 << 20)
#define LARGEST_CHUNK_BYTES ((size_t)1 << 30)
#define DEFAULT_TIMEOUT 600

static ferry_status start_mpi(ferry_site site, bool *started_here)
{
    int started = 0;
    int finalised = 0;
    MPI_Initialized(&started);
    MPI_Finalized(&finalised);
    if (finalised)
        return ferry_set_error_at(site, FERRY_ERR_INVALID,
                                  "MPI has been finalised and cannot start again. To join more than once, call "
                                  "MPI_Init_thread and MPI_Finalize yourself.");
    int level = 0;
    *started_here = !started;
    if (!started)
        job_require_mpi(site, MPI_Init_thread(NULL, NULL, MPI_THREAD_MULTIPLE, &level));
    return FERRY_OK;
}

static ferry_status check_threads(ferry_site site)
{
    int level = 0;
    MPI_Query_thread(&level);
    if (level == MPI_THREAD_MULTIPLE)
        return FERRY_OK;
    return ferry_set_error_at(site, FERRY_ERR_UNSUPPORTED,
                              "streams call MPI from their own threads, which needs MPI_THREAD_MULTIPLE. Ask "
                              "MPI_Init_thread for it, or let ferry_mpi_join start MPI.");
}

static ferry_status read_timeout(ferry_site site, double given, double *timeout)
{
    if (!(given >= 0))
        return ferry_set_error_at(site, FERRY_ERR_INVALID, "the timeout is negative or not a number");
    const char *words = getenv("FERRY_MPI_TIMEOUT");
    *timeout = given > 0 ? given : DEFAULT_TIMEOUT;
    if (given > 0 || !words || !*words)
        return FERRY_OK;
    *timeout = (double)strtoull(words, NULL, 10);
    if (words[strspn(words, "0123456789")] == '\0' && *timeout > 0)
        return FERRY_OK;
    return ferry_set_error_at(site, FERRY_ERR_INVALID,
                              "FERRY_MPI_TIMEOUT is '%s'. Set it to a whole number of seconds above zero.", words);
}

/* This is collective, so every rank makes its MPI calls before any can return an error for its options. */
static ferry_status configure(ferry_site site, ferry_cluster *cluster, const ferry_mpi_options *given)
{
    MPI_Comm node;
    int place = 0;
    int ranks_on_node = 1;
    job_require_mpi(site, MPI_Comm_split_type(cluster->ranks, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &node));
    MPI_Comm_rank(node, &place);
    MPI_Comm_size(node, &ranks_on_node);
    MPI_Comm_free(&node);

    ferry_mpi_options options = {0};
    const ferry_status read = given ? ferry_read_options_at(site, &options, sizeof options, given) : FERRY_OK;
    cluster->chunk_bytes = options.chunk_bytes > 0 ? options.chunk_bytes : DEFAULT_CHUNK_BYTES;
    uint64_t first_rank_chunk = cluster->chunk_bytes;
    job_require_mpi(site, MPI_Bcast(&first_rank_chunk, 1, MPI_UINT64_T, 0, cluster->ranks));

    if (read != FERRY_OK || check_threads(site) != FERRY_OK ||
        read_timeout(site, options.timeout_seconds, &cluster->timeout) != FERRY_OK)
        return ferry_last_status();
    if (cluster->chunk_bytes % 8 != 0 || cluster->chunk_bytes > LARGEST_CHUNK_BYTES ||
        cluster->chunk_bytes != first_rank_chunk)
        return ferry_set_error_at(site, FERRY_ERR_INVALID,
                                  "chunk_bytes is %zu. Set it to a multiple of 8 up to 1 GiB, the same on all ranks.",
                                  cluster->chunk_bytes);
    cluster->device = placement_open(site, options.device, (unsigned)place, (unsigned)ranks_on_node);
    return cluster->device ? FERRY_OK : ferry_last_status();
}

/* Gives every rank the failure of the lowest one that has any. */
static ferry_status agree_on(ferry_site site, const ferry_cluster *cluster, ferry_status own)
{
    int failed = own == FERRY_OK ? INT_MAX : cluster->rank;
    job_require_mpi(site, MPI_Allreduce(MPI_IN_PLACE, &failed, 1, MPI_INT, MPI_MIN, cluster->ranks));
    if (failed == INT_MAX)
        return FERRY_OK;
    struct {
        ferry_status status;
        char words[2048];
    } cause = {.status = own};
    snprintf(cause.words, sizeof cause.words, "%s", ferry_last_error());
    job_require_mpi(site, MPI_Bcast(&cause, sizeof cause, MPI_BYTE, failed, cluster->ranks));
    return ferry_set_error_at(FERRY_NOWHERE, cause.status, "rank %d cannot join: %s", failed, cause.words);
}

static ferry_cluster *create(ferry_site site, MPI_Comm ranks)
{
    ferry_cluster *cluster = job_allocate(site, 1, sizeof *cluster);
    job_require_mpi(site, MPI_Comm_dup(ranks, &cluster->ranks));
    MPI_Comm_set_errhandler(cluster->ranks, MPI_ERRORS_RETURN);
    MPI_Comm_rank(cluster->ranks, &cluster->rank);
    MPI_Comm_size(cluster->ranks, &cluster->size);
    cluster->peers = job_allocate(site, (size_t)cluster->size, sizeof(peer));
    pthread_mutex_init(&cluster->peers_lock, NULL);
    pthread_mutex_init(&cluster->staging_lock, NULL);
    pthread_mutex_init(&cluster->exchanges_lock, NULL);
    progress_thread_init(&cluster->progress);
    operators_create(site, cluster);
    return cluster;
}

/* The device must have been closed. */
static void destroy(ferry_cluster *cluster)
{
    operators_free(cluster);
    progress_thread_destroy(&cluster->progress);
    staging_free_all(cluster);
    pthread_mutex_destroy(&cluster->staging_lock);
    pthread_mutex_destroy(&cluster->exchanges_lock);
    pthread_mutex_destroy(&cluster->peers_lock);
    free(cluster->peers);
    MPI_Comm_free(&cluster->ranks);
    free(cluster);
}

static void leave(ferry_site site, ferry_cluster *cluster)
{
    job_require(ferry_close_at(site, cluster->device));
    watchdog_leave(site, cluster);
    destroy(cluster);
}

/* MPI_Finalize deletes the attributes of MPI_COMM_SELF first, while MPI still works. */
static int leave_at_finalize(MPI_Comm self, int key, void *value, void *unused)
{
    (void)self, (void)key, (void)unused;
    ferry_cluster *cluster = value;
    if (!cluster->is_leaving)
        leave(FERRY_NOWHERE, cluster);
    return MPI_SUCCESS;
}

ferry_cluster *ferry_mpi_join_at(ferry_site site, MPI_Comm ranks, const ferry_mpi_options *options)
{
    if (ranks == MPI_COMM_NULL) {
        ferry_set_error_at(site, FERRY_ERR_INVALID, "the communicator is MPI_COMM_NULL");
        return NULL;
    }
    bool started_mpi = false;
    if (start_mpi(site, &started_mpi) != FERRY_OK)
        return NULL;
    ferry_cluster *cluster = create(site, ranks);
    if (agree_on(site, cluster, configure(site, cluster, options)) != FERRY_OK) {
        if (cluster->device)
            ferry_close_at(site, cluster->device);
        destroy(cluster);
        if (started_mpi)
            MPI_Finalize();
        return NULL;
    }
    cluster->started_mpi = started_mpi;
    job_require_mpi(site,
                    MPI_Comm_create_keyval(MPI_COMM_NULL_COPY_FN, leave_at_finalize, &cluster->finalize_key, NULL));
    job_require_mpi(site, MPI_Comm_set_attr(MPI_COMM_SELF, cluster->finalize_key, cluster));
    return cluster;
}

void ferry_mpi_leave_at(ferry_site site, ferry_cluster *cluster)
{
    job_require_cluster(site, cluster);
    const bool started_mpi = cluster->started_mpi;
    cluster->is_leaving = true;
    MPI_Comm_delete_attr(MPI_COMM_SELF, cluster->finalize_key);
    MPI_Comm_free_keyval(&cluster->finalize_key);
    leave(site, cluster);
    if (started_mpi)
        MPI_Finalize();
}

ferry_device *ferry_mpi_device_at(ferry_site site, const ferry_cluster *cluster)
{
    job_require_cluster(site, cluster);
    return cluster->device;
}

int ferry_mpi_rank_at(ferry_site site, const ferry_cluster *cluster)
{
    job_require_cluster(site, cluster);
    return cluster->rank;
}

int ferry_mpi_size_at(ferry_site site, const ferry_cluster *cluster)
{
    job_require_cluster(site, cluster);
    return cluster->size;
}

int ferry_mpi_max_tag(void)
{
    return FERRY_MPI_MAX_TAG;
}

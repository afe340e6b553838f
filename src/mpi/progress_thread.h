/* The progress thread polls MPI, so that chunks keep moving between a transfer's steps. It starts on first use. */
#ifndef FERRY_MPI_PROGRESS_THREAD_H
#define FERRY_MPI_PROGRESS_THREAD_H

#include "cluster.h"

void progress_thread_init(progress_thread *idle);
void progress_thread_destroy(progress_thread *idle);

/* A step that leaves requests open acquires the thread, and the next step releases it. */
void progress_thread_acquire(ferry_cluster *cluster);
void progress_thread_release(ferry_cluster *cluster);

#endif

/* The thread that keeps chunks moving between a transfer's steps. It starts on first need. */
#ifndef FERRY_MPI_PUMP_H
#define FERRY_MPI_PUMP_H

#include "cluster.h"

void pump_init(pump *idle);
void pump_destroy(pump *idle);

/* A step that leaves requests open engages it, and the next step relieves it. */
void pump_engage(ferry_cluster *cluster);
void pump_relieve(ferry_cluster *cluster);

#endif

/* Ferry's types and operators as MPI's. */
#ifndef FERRY_MPI_COMBINE_H
#define FERRY_MPI_COMBINE_H

#include "cluster.h"

typedef struct {
    MPI_Datatype type;
    MPI_Op op;
} combination;

void combiners_create(ferry_site site, ferry_cluster *cluster);
void combiners_free(ferry_cluster *cluster);

/* The type is from FERRY_I8 to FERRY_F64. */
combination combination_of(const ferry_cluster *cluster, ferry_type type, ferry_operator op);

#endif

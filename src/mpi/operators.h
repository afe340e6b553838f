/* Maps Ferry's number types and reduction operators to MPI's. */
#ifndef FERRY_MPI_OPERATORS_H
#define FERRY_MPI_OPERATORS_H

#include "cluster.h"

typedef struct {
    MPI_Datatype type;
    MPI_Op op;
} mpi_operation;

void operators_create(ferry_site site, ferry_cluster *cluster);
void operators_free(ferry_cluster *cluster);

/* The type is from FERRY_I8 to FERRY_F64. */
mpi_operation mpi_operation_of(const ferry_cluster *cluster, ferry_type type, ferry_operator op);

#endif

#include "operators.h"

#include "job.h"

#include <math.h>

/* MPI's own operators leave NaNs and overflow open, and Open MPI's vectorised sums of small integers saturate. */
#define COMBINE(element, expression)                        \
    for (int i = 0; i < *count; i++) {                      \
        const element a = ((const element *)in)[i];         \
        const element b = ((const element *)in_and_out)[i]; \
        ((element *)in_and_out)[i] = (element)(expression); \
    }

/* NOLINTBEGIN(readability-non-const-parameter): MPI fixes the signature. */
static void add_small_integers(void *in, void *in_and_out, int *count, MPI_Datatype *type)
{
    if (*type == MPI_UINT8_T) {
        COMBINE(uint8_t, a + b)
    } else {
        COMBINE(uint16_t, a + b)
    }
}

static void keep_least(void *in, void *in_and_out, int *count, MPI_Datatype *type)
{
    if (*type == MPI_FLOAT) {
        COMBINE(float, a < b || isnan(b) ? a : b)
    } else {
        COMBINE(double, a < b || isnan(b) ? a : b)
    }
}

static void keep_greatest(void *in, void *in_and_out, int *count, MPI_Datatype *type)
{
    if (*type == MPI_FLOAT) {
        COMBINE(float, a > b || isnan(b) ? a : b)
    } else {
        COMBINE(double, a > b || isnan(b) ? a : b)
    }
}
/* NOLINTEND(readability-non-const-parameter) */

void operators_create(ferry_site site, ferry_cluster *cluster)
{
    job_require_mpi(site, MPI_Op_create(add_small_integers, true, &cluster->operators[FERRY_OP_SUM]));
    job_require_mpi(site, MPI_Op_create(keep_least, true, &cluster->operators[FERRY_OP_MIN]));
    job_require_mpi(site, MPI_Op_create(keep_greatest, true, &cluster->operators[FERRY_OP_MAX]));
}

void operators_free(ferry_cluster *cluster)
{
    for (int op = FERRY_OP_SUM; op <= FERRY_OP_MAX; op++)
        MPI_Op_free(&cluster->operators[op]);
}

static MPI_Datatype datatype_of(ferry_type type, bool keeps_sign)
{
    const MPI_Datatype types[] = {
        [FERRY_I8] = keeps_sign ? MPI_INT8_T : MPI_UINT8_T,
        [FERRY_U8] = MPI_UINT8_T,
        [FERRY_I16] = keeps_sign ? MPI_INT16_T : MPI_UINT16_T,
        [FERRY_U16] = MPI_UINT16_T,
        [FERRY_I32] = keeps_sign ? MPI_INT32_T : MPI_UINT32_T,
        [FERRY_U32] = MPI_UINT32_T,
        [FERRY_I64] = keeps_sign ? MPI_INT64_T : MPI_UINT64_T,
        [FERRY_U64] = MPI_UINT64_T,
        [FERRY_F32] = MPI_FLOAT,
        [FERRY_F64] = MPI_DOUBLE,
    };
    return types[type];
}

mpi_operation mpi_operation_of(const ferry_cluster *cluster, ferry_type type, ferry_operator op)
{
    if (op == FERRY_OP_SUM)
        return (mpi_operation){datatype_of(type, false), ferry_type_size(type) < 4 ? cluster->operators[op] : MPI_SUM};
    if (type == FERRY_F32 || type == FERRY_F64)
        return (mpi_operation){datatype_of(type, true), cluster->operators[op]};
    return (mpi_operation){datatype_of(type, true), op == FERRY_OP_MIN ? MPI_MIN : MPI_MAX};
}

/* What the host tells the kernels that transpose. Both include this. */
#ifndef FERRY_KERNELS_TRANSPOSE_LAYOUT_H
#define FERRY_KERNELS_TRANSPOSE_LAYOUT_H

#include "layout.h"

/* In elements; `rows` and `columns` are the input's. It travels as a ulong16. */
typedef struct {
    layout_u64 rows, columns, batches;
    layout_u64 in_pitch, in_batch_step;
    layout_u64 out_pitch, out_batch_step;
    layout_u64 tiles_down, tiles_across;
    layout_u64 rest_of_vector[7];
} transpose_shape;

#endif

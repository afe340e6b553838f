#include "algorithms/catalogue.h"

const algorithm *const tunable_algorithms[] = {
    &map_algorithm,  &reduce_algorithm,    &scan_algorithm,      &select_algorithm, &indexed_algorithm,
    &sort_algorithm, &histogram_algorithm, &transpose_algorithm, &gemm_algorithm,   NULL,
};

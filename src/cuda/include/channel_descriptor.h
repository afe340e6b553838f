/* Programs include this header by name. Its contents are in the one below. */
#include "cuda_runtime.h"

/* All that this header stands for is in the one below. */
#include "cuda_runtime.h"

/* What `ferry cc` includes ahead of each .cu file. The brackets make the rest a system header, free of warnings. */
#include <cuda_runtime.h>

/* Edits the host's side of a .cu file. The edits are made in its bitcode, so that the CUDA headers can be plain
 * declarations. */
#ifndef FERRY_CUDA_CC_HOST_CODE_H
#define FERRY_CUDA_CC_HOST_CODE_H

#include <stdbool.h>

/* Rewrites the file, which must have line tables: each call of the runtime then tells it the line that it stands on. */
void adapt_host_code(const char *bitcode_file, bool is_relocatable, bool keeps_debug_information);

#endif

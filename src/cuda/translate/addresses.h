/* Finds whether a kernel leaves an address in memory, in any form. Without real addresses, a kernel's pointers are not
 * the numbers that the host and later kernels know. */
#ifndef FERRY_CUDA_TRANSLATE_ADDRESSES_H
#define FERRY_CUDA_TRANSLATE_ADDRESSES_H

#include "cuda/translate/translator.h"

/* Of a pointer parameter or a variable. Differences, comparisons and tests of alignment are the same either way, and do
 * not count. Shared and private memory do, since printf and copies of structs pass values on from there. */
bool stores_address(translator *state, LLVMValueRef kernel);

#endif

/* Compiles one source file, as nvcc would. */
#ifndef FERRY_CUDA_CC_COMPILE_H
#define FERRY_CUDA_CC_COMPILE_H

#include "options.h"

/* To an object, or to what the goal asks for instead. `output` is NULL for text on standard output. */
void compile(const options *given, const char *source, const char *output);

#endif

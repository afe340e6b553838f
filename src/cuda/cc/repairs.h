/* Where clang would not take a file as nvcc does, it is given a repaired copy. Its own messages say where:
 *
 * - It stops at a launch whose brackets an editor has spaced out, as in `kernel << <1, 32>> >()`. They are closed up.
 * - It warns of a shift by a constant that is too large, as in `(1u << 32) - 1`, and folds that to nothing before any
 *   pass can see it, or stops at it in a constant expression. Such a shift is given to the operators of
 *   ferry_cuda/shifts.h. */
#ifndef FERRY_CUDA_CC_REPAIRS_H
#define FERRY_CUDA_CC_REPAIRS_H

#include "string_list.h"

/* Turns on the warnings that `repair_sources` reads, and no others. */
void add_repair_flags(string_list *line);

/* Returns whether it repaired any place that clang's messages name. */
bool repair_sources(const char *messages);

/* A command line for clang, with the copies in place of their files. */
string_list with_repairs(string_list line);

#endif

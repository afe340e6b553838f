/* nvcc takes a launch whose brackets an editor has spaced out, as in `kernel << <1, 32>> >()`, and clang does not.
 * So where clang stops at such brackets, it is given a copy of the file in which they are closed up. */
#ifndef FERRY_CUDA_CC_CHEVRONS_H
#define FERRY_CUDA_CC_CHEVRONS_H

#include "string_list.h"

/* Returns whether it repaired any place that clang's messages name. */
bool chevrons_repair(const char *messages);

/* A command line for clang, with the copies in place of their files. */
string_list chevrons_remapped(string_list line);

#endif

/* nvcc takes a launch whose brackets an editor has spaced out, as in `kernel << <1, 32>> >()`, and clang does not.
 * So where clang stops at such brackets, it is given a copy of the file in which they are closed up. */
#ifndef FERRY_CUDA_CC_CHEVRONS_H
#define FERRY_CUDA_CC_CHEVRONS_H

#include "words.h"

/* Returns whether any place that clang's messages name was mended. */
bool chevrons_mend(const char *messages);

/* A command line for clang, with the copies in place of their files. */
words chevrons_remapped(words line);

#endif

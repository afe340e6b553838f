/* NVIDIA's libraries, and what Ferry has in their place. */
#ifndef FERRY_CUDA_CC_UNSUPPORTED_H
#define FERRY_CUDA_CC_UNSUPPORTED_H

#include <stdbool.h>

/* For -l. Such a library is left out of the link: makefiles often name one that the program does not use. */
bool is_nvidias_library(const char *name);

/* Adds to a compiler's messages, if it stopped at a header or a name that Ferry does not have. */
void explain_unsupported(const char *messages);

#endif

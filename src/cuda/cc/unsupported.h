/* NVIDIA's libraries, and what Ferry has in their place. */
#ifndef FERRY_CUDA_CC_UNSUPPORTED_H
#define FERRY_CUDA_CC_UNSUPPORTED_H

#include <stdbool.h>

/* For -l. Such a library is left out of the link: makefiles often name one that the program does not use. */
bool is_nvidias_library(const char *name);

/* Whether it holds a CUDA toolkit's headers, or its Thrust and CUB. */
bool is_toolkit_folder(const char *folder);

/* A toolkit may have its headers where every compiler looks. This fills a folder named HIDDEN_HEADERS, to be searched
 * before those, so that a program is refused as it would be with no toolkit. */
void hide_unsupported_headers(const char *in_folder);
#define HIDDEN_HEADERS "unsupported-headers"

/* Prints a compiler's messages, with Ferry's own explanation for a header or a name that it does not have. */
void print_messages(char *messages);

#endif

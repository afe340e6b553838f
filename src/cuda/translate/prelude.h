/* The files of opencl/, which every program begins with. The table ends with a NULL name. */
#ifndef FERRY_CUDA_TRANSLATE_PRELUDE_H
#define FERRY_CUDA_TRANSLATE_PRELUDE_H

#include <ferry/program.h>

extern const ferry_header prelude_files[];
extern const char prelude_files_digest[];

#endif

/* Files of LLVM's bitcode, each in a context of its own. */
#ifndef FERRY_CUDA_CC_BITCODE_H
#define FERRY_CUDA_CC_BITCODE_H

#include "string_list.h"

#include <llvm-c/Core.h>

/* Ends the process if it fails. */
LLVMModuleRef bitcode_read(const char *path);
void bitcode_close(LLVMModuleRef module);

#endif

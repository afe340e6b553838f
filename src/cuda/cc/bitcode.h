/* Files of LLVM's bitcode. These functions end the process if they fail. */
#ifndef FERRY_CUDA_CC_BITCODE_H
#define FERRY_CUDA_CC_BITCODE_H

#include "string_list.h"

#include <llvm-c/Core.h>

LLVMModuleRef bitcode_read(const char *path);
/* The two share their types and constants, and closing either closes both. */
LLVMModuleRef bitcode_read_beside(LLVMModuleRef other, const char *path);
void bitcode_write(LLVMModuleRef module, const char *path);
void bitcode_close(LLVMModuleRef module);

#endif

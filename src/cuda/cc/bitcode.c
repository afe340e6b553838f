#include "bitcode.h"

#include <llvm-c/BitReader.h>

#include <stdlib.h>

LLVMModuleRef bitcode_read(const char *path)
{
    LLVMMemoryBufferRef contents = NULL;
    char *reason = NULL;
    LLVMModuleRef module = NULL;
    if (LLVMCreateMemoryBufferWithContentsOfFile(path, &contents, &reason) ||
        LLVMParseBitcodeInContext2(LLVMContextCreate(), contents, &module))
        quit(EXIT_FAILURE, "cannot read %s: %s", path, reason ? reason : "it is not from clang 19");
    LLVMDisposeMemoryBuffer(contents);
    return module;
}

void bitcode_close(LLVMModuleRef module)
{
    LLVMContextDispose(LLVMGetModuleContext(module));
}

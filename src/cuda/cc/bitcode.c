#include "bitcode.h"

#include <llvm-c/BitReader.h>
#include <llvm-c/BitWriter.h>

#include <stdlib.h>

static LLVMModuleRef read_into(LLVMContextRef context, const char *path)
{
    LLVMMemoryBufferRef contents = NULL;
    char *reason = NULL;
    LLVMModuleRef module = NULL;
    if (LLVMCreateMemoryBufferWithContentsOfFile(path, &contents, &reason) ||
        LLVMParseBitcodeInContext2(context, contents, &module))
        quit(EXIT_FAILURE, "cannot read %s: %s", path, reason ? reason : "it is not from clang 19");
    LLVMDisposeMemoryBuffer(contents);
    return module;
}

LLVMModuleRef bitcode_read(const char *path)
{
    return read_into(LLVMContextCreate(), path);
}

LLVMModuleRef bitcode_read_beside(LLVMModuleRef other, const char *path)
{
    return read_into(LLVMGetModuleContext(other), path);
}

void bitcode_write(LLVMModuleRef module, const char *path)
{
    if (LLVMWriteBitcodeToFile(module, path) != 0)
        quit(EXIT_FAILURE, "cannot write %s", path);
}

void bitcode_close(LLVMModuleRef module)
{
    LLVMContextDispose(LLVMGetModuleContext(module));
}

/* ferry cc: runs ferry-cc in place of this process. That program is installed beside this one, and built in a folder
 * beside this one's. */
#include "command.h"
#include "system.h"

#include <errno.h>
#include <string.h>

static ferry_status exec_ferry_cc(int argc, char **argv)
{
    (void)argc;
    static const char *const places[] = {"ferry-cc", "../cuda/ferry-cc"};
    for (size_t i = 0; i < COUNT_OF(places); i++) {
        /* The word before the first argument, "cc", serves as the program's name. */
        system_exec_relative(places[i], argv);
        if (errno != ENOENT)
            return failure(FERRY_ERR_IO, "cannot run ferry-cc: %s", strerror(errno));
    }
    return failure(FERRY_ERR_UNSUPPORTED,
                   "this Ferry was built without it. It needs 64-bit Linux: install clang-19 and "
                   "llvm-19-dev, and build Ferry again with -Dcuda=enabled.");
}

const command cc_command = {
    .name = "cc",
    .summary = "compile a CUDA program, in place of nvcc",
    .synopsis = "[OPTION...] FILE...",
    .help = "Compiles and links CUDA programs as nvcc does, for any OpenCL device. It takes .cu, .c and .cpp files, "
            "objects\n"
            "and libraries, and nvcc's options, of which those for NVIDIA's own code, such as -G, are ignored.\n"
            "\n"
            "  -o FILE                 the output\n"
            "  -c                      compile each source to an object\n"
            "  -dc, -rdc=true          let device code call functions and use variables of other files\n"
            "  -dlink                  link such device code into an object, for another linker\n"
            "  -lib, -shared           make a static or a shared library\n"
            "  --opencl                write each .cu file's kernels as OpenCL C, in a .cl file\n"
            "  --make-toolkit FOLDER   make a folder with bin/nvcc, include and lib64, for a makefile's CUDA_HOME\n"
            "  -I, -D, -U, -O, -g, -std, -L, -l, -E, -M, -MD, -MF and similar options\n"
            "  -arch, -gencode         set __CUDA_ARCH__, from 700 to 900\n"
            "  -x cu|c++|c             the language of all sources\n"
            "  -Xcompiler A,B          options for the host's code; -Xlinker A,B for the linker\n"
            "  -ccbin COMPILER         for .c and .cpp files and the link, in place of cc, c++ and clang\n"
            "  --use_fast_math         rougher and faster sinf, expf, division and so on\n"
            "  --fmad=false            never fuse a product and a sum\n"
            "  -v, --keep              print each step; keep the files between the steps\n",
    .run = exec_ferry_cc,
};

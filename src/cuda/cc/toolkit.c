#include "toolkit.h"

#include "base/numbers.h"
#include "tools.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static void check_made(int result, const char *folder)
{
    if (result != 0)
        quit(EXIT_FAILURE, "cannot make a toolkit in %s: %s", folder, strerror(errno));
}

/* The folder must be new, so that a real toolkit is never written over. Each library is a linker script. */
void make_toolkit(const char *folder)
{
    static const char *const libraries[] = {"libcudart.so", "libcudart_static.a", "libcudadevrt.a", "libcuda.so"};
    const toolchain *tools = toolchain_find();
    check_made(mkdir(folder, 0777), folder);
    check_made(mkdir(formatted("%s/bin", folder), 0777), folder);
    check_made(mkdir(formatted("%s/lib64", folder), 0777), folder);
    check_made(symlink("lib64", formatted("%s/lib", folder)), folder);
    check_made(symlink(tools->cuda_headers, formatted("%s/include", folder)), folder);
    check_made(symlink(absolute_path("/proc/self/exe"), formatted("%s/bin/nvcc", folder)), folder);
    const char *script = formatted("INPUT(AS_NEEDED(\"%s/libferry-cuda.so\" \"%s/libferry.so\" -lstdc++ -lm))\n",
                                   tools->cuda_library_folder, tools->ferry_library_folder);
    for (size_t i = 0; i < COUNT_OF(libraries); i++)
        write_file(formatted("%s/lib64/%s", folder, libraries[i]), script, strlen(script));
}

#include "os/library.h"

#include <dlfcn.h>
#include <string.h>

const char *const os_opencl_loader_names[] = {
#ifdef __APPLE__
    "/System/Library/Frameworks/OpenCL.framework/OpenCL",
#else
    "libOpenCL.so.1",
    "libOpenCL.so",
#endif
    NULL,
};

os_library *os_library_open(const char *name, const char **reason)
{
    os_library *library = dlopen(name, RTLD_NOW | RTLD_LOCAL);
    if (!library)
        *reason = dlerror();
    return library;
}

os_function os_library_find(os_library *library, const char *name)
{
    /* ISO C has no cast from an object pointer to a function pointer. */
    const void *symbol = dlsym(library, name);
    os_function function;
    memcpy(&function, &symbol, sizeof function);
    return function;
}

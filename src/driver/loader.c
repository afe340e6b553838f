#include "driver/loader.h"

#include "base/error.h"
#include "os/library.h"
#include "os/process.h"

loader_functions cl;

static os_library *find_loader(void)
{
    const char *reason = "";
    const char *chosen = os_variable("FERRY_OPENCL_LIBRARY");
    if (chosen) {
        os_library *library = os_library_open(chosen, &reason);
        if (!library)
            error_set(FERRY_ERR_NO_DEVICE,
                      "the OpenCL loader that FERRY_OPENCL_LIBRARY names cannot be opened (%s). Correct or unset the "
                      "variable, or install " OS_LOADER_PACKAGE ".",
                      reason);
        return library;
    }

    /* Two loaders in one process would each start the drivers. */
    os_library *library = os_library_open(NULL, &reason);
    if (library && os_library_find(library, "clGetPlatformIDs"))
        return library;

    for (const char *const *name = os_opencl_loader_names; *name; name++) {
        library = os_library_open(*name, &reason);
        if (library)
            return library;
    }
    error_set(FERRY_ERR_NO_DEVICE,
              "there is no OpenCL loader (%s). Install " OS_LOADER_PACKAGE ", and your GPU's OpenCL driver or, for the "
              "CPU, " OS_CPU_PACKAGE ".",
              reason);
    return NULL;
}

static os_function find_function(os_library *library, const char *name, const char **missing)
{
    const os_function function = os_library_find(library, name);
    if (!function)
        *missing = name;
    return function;
}

ferry_status loader_open(void)
{
    os_library *library = find_loader();
    if (!library)
        return ferry_last_status();

    const char *missing = NULL;
#define FIND(name) cl.name = (__typeof__(cl.name))find_function(library, "cl" #name, &missing);
    OPTIONAL_LOADER_FUNCTIONS(FIND)
    missing = NULL;
    LOADER_FUNCTIONS(FIND)
#undef FIND
    if (missing)
        return error_set(FERRY_ERR_NO_DEVICE,
                         "the OpenCL loader has no %s, so it is older than OpenCL 1.2. Install " OS_LOADER_PACKAGE ".",
                         missing);
    return FERRY_OK;
}

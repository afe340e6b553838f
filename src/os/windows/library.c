#include "os/library.h"

#include "os/paths.h"
#include "os/windows/win32.h"

#include <stdio.h>
#include <stdlib.h>

const char *const os_opencl_loader_names[] = {"OpenCL.dll", NULL};

/* A bare name is sought beside the program and in the system's folders, never in the working directory or the PATH. */
static HMODULE load(const char *name)
{
    const bool is_bare = os_path_folder_length(name) == 0;
    wchar_t *wide = is_bare ? wide_from_utf8(name) : wide_path(name);
    if (!wide)
        return NULL;
    DWORD mode = 0;
    SetThreadErrorMode(SEM_FAILCRITICALERRORS, &mode); /* no dialog box */
    HMODULE module =
        LoadLibraryExW(wide, NULL, LOAD_LIBRARY_SEARCH_DEFAULT_DIRS | (is_bare ? 0 : LOAD_LIBRARY_SEARCH_DLL_LOAD_DIR));
    const DWORD error = GetLastError();
    SetThreadErrorMode(mode, NULL);
    free(wide);
    SetLastError(error);
    return module;
}

os_library *os_library_open(const char *name, const char **reason)
{
    static _Thread_local char words[512];
    HMODULE module = name ? load(name) : GetModuleHandleW(NULL);
    if (!module) {
        const os_reason cause = os_system_reason((os_file_error)GetLastError());
        snprintf(words, sizeof words, "%s: %s", name ? name : "the program", cause.text);
        *reason = words;
    }
    return (os_library *)module;
}

os_function os_library_find(os_library *library, const char *name)
{
    return (os_function)GetProcAddress((HMODULE)library, name);
}

void library_pin_self(void)
{
    HMODULE self;
    GetModuleHandleExW(GET_MODULE_HANDLE_EX_FLAG_FROM_ADDRESS | GET_MODULE_HANDLE_EX_FLAG_PIN,
                       (const void *)os_opencl_loader_names, &self);
}

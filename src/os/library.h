/* Shared libraries, opened at run time. */
#ifndef FERRY_OS_LIBRARY_H
#define FERRY_OS_LIBRARY_H

typedef struct os_library os_library;
typedef void (*os_function)(void);

/* Opens a library for the life of the process; NULL names all that the process has loaded already.
 * On failure returns NULL and points `reason` at the system's words. */
os_library *os_library_open(const char *name, const char **reason);

os_function os_library_find(os_library *library, const char *name);

/* What the system's OpenCL loader may be called, ending in NULL. */
extern const char *const os_opencl_loader_names[];

#endif

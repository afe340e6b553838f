/* Shared libraries, opened at run time. */
#ifndef FERRY_OS_LIBRARY_H
#define FERRY_OS_LIBRARY_H

typedef struct os_library os_library;
typedef void (*os_function)(void);

/* Opens a library for the life of the process. NULL stands for everything that the process has loaded, or on Windows
 * for the program itself. On Windows a name also finds a loaded library, wherever it came from. On failure, returns
 * NULL and points `reason` at the system's message. */
os_library *os_library_open(const char *name, const char **reason);

os_function os_library_find(os_library *library, const char *name);

/* What the system's OpenCL loader may be called, ending in NULL. */
extern const char *const os_opencl_loader_names[];

/* For messages: what to install for a loader and for a CPU device, and why a driver may go unseen. */
#ifdef _WIN32
#define OS_LOADER_PACKAGE "a current OpenCL.dll, which comes with display drivers"
#define OS_CPU_PACKAGE "Intel's CPU Runtime for OpenCL"
#define OS_UNSEEN_DRIVER_HINT ""
#else
#define OS_LOADER_PACKAGE "ocl-icd-libopencl1"
#define OS_CPU_PACKAGE "pocl-opencl-icd"
#define OS_UNSEEN_DRIVER_HINT " In a container, a driver also needs its .icd file in /etc/OpenCL/vendors."
#endif

#endif

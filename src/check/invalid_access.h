/* Explains the crash when a device pointer is dereferenced, either by the host or by a kernel on a CPU that found the
 * pointer in memory. Device pointers are reserved addresses, so the access is a page fault. The handler prints the
 * allocation and the running kernels, and then lets the program crash. */
#ifndef FERRY_CHECK_INVALID_ACCESS_H
#define FERRY_CHECK_INVALID_ACCESS_H

#include "stream/command.h"

/* Installs the fault handler, or reinstalls it if it has been replaced. */
void invalid_access_install_handler(void);

/* Runs the command, and remembers it until it has finished. */
ferry_status invalid_access_track_kernel(const command *record, command_turn *turn);

#endif

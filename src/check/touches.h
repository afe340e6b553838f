/* Says who touched a device pointer, before the program dies of it: the host, or a kernel on a CPU that found the
 * pointer in memory. */
#ifndef FERRY_CHECK_TOUCHES_H
#define FERRY_CHECK_TOUCHES_H

#include "stream/command.h"

/* Installs the fault handler, or puts it back. */
void touches_explain(void);

/* Runs the command, and remembers it until it has finished. */
ferry_status touches_run_kernel(const command *record, command_turn *turn);

#endif

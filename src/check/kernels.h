/* Runs a launch, and looks at what the kernel did round its arguments. */
#ifndef FERRY_CHECK_KERNELS_H
#define FERRY_CHECK_KERNELS_H

#include "stream/command.h"

ferry_status kernels_run_inspected(const command *record, command_turn *turn);

#endif

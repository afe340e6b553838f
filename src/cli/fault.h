/* On a CPU device a kernel runs inside this process, so one that leaves its buffers would be a bare crash. */
#ifndef FERRY_CLI_FAULT_H
#define FERRY_CLI_FAULT_H

#include <stdbool.h>

/* Comes before the device is opened, so that the driver's and the library's handlers see a fault first. */
void fault_watch(void);

/* While this is on, a fault prints a sentence and exits with 1. */
void fault_blame_kernel(bool on);

#endif

/* Explains a crash in a kernel. On a CPU device a kernel runs inside this process, so an access outside its buffers
 * would otherwise end the command with no message. */
#ifndef FERRY_CLI_FAULT_H
#define FERRY_CLI_FAULT_H

#include <stdbool.h>

/* Call this before the device is opened, so that the driver's and the library's handlers see a fault first. */
void fault_watch(void);

/* While this is on, a fault prints a sentence and exits with 1. */
void fault_explain_as_kernel(bool on);

#endif

/* The interface between faults.c, which runs the service threads, and each system's fault handler. */
#ifndef FERRY_OS_FAULT_HANDLER_H
#define FERRY_OS_FAULT_HANDLER_H

#include "os/faults.h"

#include <stdatomic.h>

/* Calls of these two never overlap. fault_handler_prepare comes first, and may be repeated. */
bool fault_handler_prepare(void);
void fault_handler_install(void);

/* For the handler: returns true if a client has resolved the fault. */
bool faults_serve(const void *address, fault_kind kind, bool by_driver);

/* A semaphore, which the handler may post. */
void fault_semaphore_post(void);
void fault_semaphore_wait(void);

/* A futex, on which the handler may wait. The word may be freed as soon as it is set. */
void fault_wait_while(atomic_int *word, int value);
void fault_set_and_wake(atomic_int *word, int value);

#endif

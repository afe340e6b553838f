/* Between faults.c, which runs the service threads, and the system's way of catching a fault. */
#ifndef FERRY_OS_TRAP_H
#define FERRY_OS_TRAP_H

#include "os/faults.h"

#include <stdatomic.h>

/* Calls of these two never overlap. trap_prepare comes first, and may be repeated. */
bool trap_prepare(void);
void trap_install(void);

/* For the handler: true if a client has served the touch. */
bool faults_serve(const void *address, fault_kind kind, bool by_driver);

/* A semaphore, which the handler may post. */
void trap_post(void);
void trap_await_post(void);

/* The handler may wait. The word may be gone as soon as it is set. */
void trap_wait_while(atomic_int *word, int value);
void trap_set(atomic_int *word, int value);

#endif

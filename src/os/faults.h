/* Page faults on protected pages. Little is allowed in a signal handler, so the handler only recognises the address,
 * queues a request and waits. Service threads do the work. Managed memory and check mode are the two clients. */
#ifndef FERRY_OS_FAULTS_H
#define FERRY_OS_FAULTS_H

#include <stdbool.h>

typedef enum {
    FAULT_READ,
    FAULT_WRITE,
    FAULT_UNKNOWN /* the system does not say which */
} fault_kind;

typedef struct {
    /* May run in a signal handler, so it must be async-signal-safe. */
    bool (*recognises)(const void *address);
    /* Runs on a service thread. If it returns true the access is retried. Otherwise the fault goes to the previous
     * handler, which usually crashes. */
    bool (*serve)(const void *address, fault_kind kind);
} fault_client;

enum {
    MAX_FAULT_CLIENTS = 2
};

/* Installs the handler, or puts it back if the program or a driver has replaced it since. Faults that no client
 * recognises go to the handler that was replaced. False if no service thread can be started. */
bool os_faults_watch(const fault_client *client);

/* For `serve`: whether the thread that faulted is known to be one that a driver started, to run kernels. */
bool os_fault_is_by_driver(void);

#endif

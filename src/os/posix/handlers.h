/* Chains to a signal handler that Ferry's has replaced. */
#ifndef FERRY_OS_POSIX_HANDLERS_H
#define FERRY_OS_POSIX_HANDLERS_H

#include <signal.h>
#include <stdatomic.h>
#include <stdbool.h>

typedef struct {
    struct sigaction action;
    atomic_bool is_spent; /* a one-shot handler (SA_RESETHAND) that has already run */
} replaced_handler;

/* From a signal handler: does what the system would have done had `next` still been installed. */
void handler_pass_on(replaced_handler *next, int number, siginfo_t *info, void *context);

/* signals.c: whether a handler's context is that of a thread which a driver started. */
bool handler_interrupted_driver(const void *context);

#endif

#include "os/posix/handlers.h"

#include <pthread.h>
#include <stdbool.h>

void handler_pass_on(replaced_handler *next, int number, siginfo_t *info, void *context)
{
    const struct sigaction *action = &next->action;
    /* The system ignores a signal that was sent, but never a fault. */
    if (action->sa_handler == SIG_IGN && (info->si_code <= 0 || info->si_code == SI_USER))
        return;
    const bool is_spent = ((unsigned)action->sa_flags & SA_RESETHAND) && atomic_exchange(&next->is_spent, true);
    if (is_spent || action->sa_handler == SIG_DFL || action->sa_handler == SIG_IGN) {
        signal(number, SIG_DFL);
        raise(number);
        return;
    }
    sigset_t mask = action->sa_mask;
    for (int other = 1; other < NSIG; other++) {
        if (sigismember(&((const ucontext_t *)context)->uc_sigmask, other) == 1)
            sigaddset(&mask, other);
    }
    if (!(action->sa_flags & SA_NODEFER))
        sigaddset(&mask, number);
    pthread_sigmask(SIG_SETMASK, &mask, NULL);
    if (action->sa_flags & SA_SIGINFO)
        action->sa_sigaction(number, info, context);
    else
        action->sa_handler(number);
}

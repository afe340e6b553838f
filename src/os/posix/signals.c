#include "os/signals.h"

#include "os/thread.h"

#include <signal.h>
#include <stddef.h>

typedef void (*handler)(int);

static const int watched[] = {SIGHUP,  SIGINT,  SIGQUIT, SIGILL,  SIGTRAP, SIGABRT, SIGBUS,  SIGFPE,
                              SIGUSR1, SIGSEGV, SIGUSR2, SIGPIPE, SIGTERM, SIGXCPU, SIGXFSZ, SIGSYS};

static os_mutex lock = OS_MUTEX_INIT;
static unsigned open_pairs;
static struct sigaction noted[NSIG];
static handler compilers_handler; /* once one has been seen */

void os_signals_note(void)
{
    os_lock(&lock);
    if (open_pairs++ == 0) {
        for (size_t i = 0; i < sizeof watched / sizeof watched[0]; i++)
            sigaction(watched[i], NULL, &noted[watched[i]]);
    }
    os_unlock(&lock);
}

static handler handler_of(int number)
{
    struct sigaction action;
    return sigaction(number, NULL, &action) == 0 ? action.sa_handler : SIG_DFL;
}

/* LLVM may be linked into any library, so it is known by its habit: one handler, even for signals as rare as these. */
static bool compiler_has_struck(void)
{
    const handler now = handler_of(SIGXFSZ);
    if (now == noted[SIGXFSZ].sa_handler || now == SIG_DFL || now == SIG_IGN || now != handler_of(SIGXCPU))
        return false;
    compilers_handler = now;
    return true;
}

static bool was_taken(int number, bool just_now)
{
    const handler now = handler_of(number);
    if (now == noted[number].sa_handler)
        return false;
    if (compilers_handler && now == compilers_handler)
        return true;
    /* A CPU driver takes SIGFPE so that a kernel may divide by zero, as on a GPU. It yields only to a handler. */
    return just_now && (number == SIGUSR1 || (number == SIGFPE && noted[number].sa_handler != SIG_DFL));
}

void os_signals_restore(void)
{
    os_lock(&lock);
    const bool just_now = compiler_has_struck();
    for (size_t i = 0; i < sizeof watched / sizeof watched[0]; i++) {
        if (was_taken(watched[i], just_now))
            sigaction(watched[i], &noted[watched[i]], NULL);
    }
    open_pairs--;
    os_unlock(&lock);
}

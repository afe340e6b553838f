/* Saves the handlers before a driver call and compares them afterwards, to restore those that LLVM replaced. */
#include "os/signals.h"

#include "os/posix/handlers.h"
#include "os/thread.h"

#include <signal.h>
#include <stddef.h>

typedef void (*handler)(int);

static const int watched[] = {SIGHUP,  SIGINT,  SIGQUIT, SIGILL,  SIGTRAP, SIGABRT, SIGBUS,  SIGFPE,
                              SIGUSR1, SIGSEGV, SIGUSR2, SIGPIPE, SIGTERM, SIGXCPU, SIGXFSZ, SIGSYS};

static os_mutex lock = OS_MUTEX_INIT;
static unsigned open_pairs;
static struct sigaction saved[NSIG];
static handler compilers_handler; /* once one has been seen */

/* pocl handles SIGFPE by stepping over the division, so that a kernel may divide by zero as on a GPU. But that would
 * hide the program's own divisions too. So Ferry's handler gives pocl only the signals of the driver's threads. Those
 * are recognised by a signal mask that no program would choose, which they inherit from the thread that started the
 * driver. */
#ifdef SIGSTKFLT
#define BLOCKED_IN_DRIVER SIGSTKFLT /* never sent */
#else
#define BLOCKED_IN_DRIVER SIGVTALRM
#endif
#define UNBLOCKED_IN_DRIVER SIGURG /* ignored by default */

static replaced_handler drivers_division;
static replaced_handler programs_division;
static _Thread_local unsigned pairs_on_this_thread;
static _Thread_local sigset_t own_mask;

static void mark_new_threads(void)
{
    if (pairs_on_this_thread++ > 0)
        return;
    pthread_sigmask(SIG_SETMASK, NULL, &own_mask);
    sigset_t marked = own_mask;
    sigaddset(&marked, BLOCKED_IN_DRIVER);
    sigdelset(&marked, UNBLOCKED_IN_DRIVER);
    pthread_sigmask(SIG_SETMASK, &marked, NULL);
}

bool handler_interrupted_driver(const void *context)
{
    const sigset_t *mask = &((const ucontext_t *)context)->uc_sigmask;
    return sigismember(mask, BLOCKED_IN_DRIVER) == 1 && sigismember(mask, UNBLOCKED_IN_DRIVER) == 0;
}

static void handle_division(int number, siginfo_t *info, void *context)
{
    const bool by_kernel =
        handler_interrupted_driver(context) && (info->si_code == FPE_INTDIV || info->si_code == FPE_INTOVF);
    handler_pass_on(by_kernel ? &drivers_division : &programs_division, number, info, context);
}

static void install_division_handler(void)
{
    const struct sigaction ours = {.sa_sigaction = handle_division, .sa_flags = SA_SIGINFO | SA_ONSTACK | SA_RESTART};
    if (saved[SIGFPE].sa_sigaction != handle_division)
        programs_division.action = saved[SIGFPE];
    sigaction(SIGFPE, NULL, &drivers_division.action);
    sigaction(SIGFPE, &ours, NULL);
    saved[SIGFPE] = ours;
}

void os_signals_note(void)
{
    mark_new_threads();
    os_lock(&lock);
    if (open_pairs++ == 0) {
        for (size_t i = 0; i < sizeof watched / sizeof watched[0]; i++)
            sigaction(watched[i], NULL, &saved[watched[i]]);
    }
    os_unlock(&lock);
}

static handler handler_of(int number)
{
    struct sigaction action;
    return sigaction(number, NULL, &action) == 0 ? action.sa_handler : SIG_DFL;
}

/* LLVM may be linked into any library, so it is recognised by what it does: it installs one handler even for signals as
 * rare as these two. */
static bool compiler_installed_handlers(void)
{
    const handler now = handler_of(SIGXFSZ);
    if (now == saved[SIGXFSZ].sa_handler || now == SIG_DFL || now == SIG_IGN || now != handler_of(SIGXCPU))
        return false;
    compilers_handler = now;
    return true;
}

static bool was_replaced(int number, bool just_now)
{
    const handler now = handler_of(number);
    if (now == saved[number].sa_handler)
        return false;
    return (compilers_handler && now == compilers_handler) || (just_now && number == SIGUSR1);
}

void os_signals_restore(void)
{
    os_lock(&lock);
    const bool just_now = compiler_installed_handlers();
    for (size_t i = 0; i < sizeof watched / sizeof watched[0]; i++) {
        if (was_replaced(watched[i], just_now))
            sigaction(watched[i], &saved[watched[i]], NULL);
    }
    if (just_now && handler_of(SIGFPE) != saved[SIGFPE].sa_handler)
        install_division_handler();
    open_pairs--;
    os_unlock(&lock);
    if (--pairs_on_this_thread == 0)
        pthread_sigmask(SIG_SETMASK, &own_mask, NULL);
}

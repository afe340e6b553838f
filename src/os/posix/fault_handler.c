/* The signal handler for page faults. It hands a fault to faults.c, and passes on those that no client resolves to the
 * handler that it replaced. */
#include "os/fault_handler.h"

#include "os/posix/flavour.h"
#include "os/posix/handlers.h"
#include "os/posix/valgrind.h"
#include "os/process.h"

#include <errno.h>
#include <signal.h>
#include <stddef.h>

/* macOS reports an access to a protected page as a bus error. */
#ifdef __APPLE__
#define PROTECTION_SIGNAL SIGBUS
#else
#define PROTECTION_SIGNAL SIGSEGV
#endif

enum {
    MAX_REPLACED = 8
};

/* Each time Ferry replaces a handler it installs a different function, which passes other faults on to that handler. So
 * a program that saves Ferry's handler, and restores it or chains to it, gets the chain that it saved. */
static replaced_handler replaced[MAX_REPLACED];
static unsigned replaced_count;

static fault_kind kind_of(const void *context)
{
#if OS_USES_LINUX && defined(__x86_64__)
    const greg_t code = ((const ucontext_t *)context)->uc_mcontext.gregs[REG_ERR];
    const greg_t by_user = 4; /* a sandbox that does not fill in the code leaves this clear too */
    const greg_t writing = 2;
    if (code & by_user)
        return code & writing ? FAULT_WRITE : FAULT_READ;
#else
    (void)context;
#endif
    return FAULT_UNKNOWN;
}

static void handle_fault(size_t slot, int number, siginfo_t *info, void *context)
{
    const int interrupted_errno = errno;
    const bool is_a_fault = info->si_code > 0 && info->si_code != SI_USER && !os_is_forked_child();
    const bool served =
        is_a_fault && faults_serve(info->si_addr, kind_of(context), handler_interrupted_driver(context));
    errno = interrupted_errno;
    if (!served)
        handler_pass_on(&replaced[slot], number, info, context);
}

#define EACH_SLOT(X) X(0) X(1) X(2) X(3) X(4) X(5) X(6) X(7)
#define DEFINE_HANDLER(slot)                                                    \
    static void handle_fault_##slot(int number, siginfo_t *info, void *context) \
    {                                                                           \
        handle_fault(slot, number, info, context);                              \
    }
EACH_SLOT(DEFINE_HANDLER)
#define NAME_HANDLER(slot) handle_fault_##slot,
static void (*const handlers[MAX_REPLACED])(int, siginfo_t *, void *) = {EACH_SLOT(NAME_HANDLER)};

void fault_handler_install(void)
{
    struct sigaction found;
    sigaction(PROTECTION_SIGNAL, NULL, &found);
    size_t slot = 0;
    while (slot < MAX_REPLACED && found.sa_sigaction != handlers[slot])
        slot++;
    /* A program that puts our handler back with signal() drops the flag that it needs. */
    if (slot < MAX_REPLACED && (found.sa_flags & SA_SIGINFO))
        return;
    if (slot == MAX_REPLACED) {
        /* The first is kept for good, since every chain ends in it. */
        slot = replaced_count == 0 ? 0 : 1 + (replaced_count - 1) % (MAX_REPLACED - 1);
        if (replaced_count++ == 0)
            valgrind_keep_registers_exact();
        replaced[slot].action = found;
        replaced[slot].is_spent = false;
    }
    /* Other signals are blocked, so that no handler can jump out while a service thread still holds the request. */
    struct sigaction ours = {.sa_sigaction = handlers[slot], .sa_flags = SA_SIGINFO | SA_ONSTACK | SA_RESTART};
    sigfillset(&ours.sa_mask);
    sigaction(PROTECTION_SIGNAL, &ours, NULL);
}

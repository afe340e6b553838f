#include "os/signals.h"

#include "os/thread.h"

#include <dlfcn.h>
#include <signal.h>
#include <string.h>

/* Those that LLVM and pocl take. */
static const int watched[] = {SIGHUP,  SIGINT,  SIGQUIT, SIGILL,  SIGTRAP, SIGABRT, SIGBUS,  SIGFPE,
                              SIGUSR1, SIGSEGV, SIGUSR2, SIGPIPE, SIGTERM, SIGXCPU, SIGXFSZ, SIGSYS};
enum {
    WATCHED_COUNT = sizeof watched / sizeof watched[0]
};

static os_mutex lock = OS_MUTEX_INIT;
static unsigned open_pairs;
static struct sigaction noted[WATCHED_COUNT];

void os_signals_note(void)
{
    os_lock(&lock);
    if (open_pairs++ == 0) {
        for (size_t i = 0; i < WATCHED_COUNT; i++)
            sigaction(watched[i], NULL, &noted[i]);
    }
    os_unlock(&lock);
}

/* Another thread of the program may set a handler during a build, so the owner is told by where the code lies. */
static bool belongs_to_a_compiler(const struct sigaction *action)
{
    void *address = NULL;
    memcpy((void *)&address, (const void *)&action->sa_handler, sizeof address);
    Dl_info place;
    if (!dladdr(address, &place) || !place.dli_fname)
        return false;
    const char *slash = strrchr(place.dli_fname, '/');
    const char *name = slash ? slash + 1 : place.dli_fname;
    return strncmp(name, "lib", 3) == 0 && (strstr(name, "LLVM") || strstr(name, "clang"));
}

void os_signals_restore(void)
{
    os_lock(&lock);
    if (--open_pairs == 0) {
        for (size_t i = 0; i < WATCHED_COUNT; i++) {
            struct sigaction now;
            if (sigaction(watched[i], NULL, &now) == 0 && now.sa_handler != noted[i].sa_handler &&
                belongs_to_a_compiler(&now))
                sigaction(watched[i], &noted[i], NULL);
        }
    }
    os_unlock(&lock);
}

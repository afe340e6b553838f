#include "os/process.h"

#include "os/posix/flavour.h"

#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#if OS_USES_LINUX && defined(__GLIBC__)
#include <sys/syscall.h>
#endif

static bool forked_child;
static void (*_Atomic exit_function)(void);

const char *os_variable(const char *name)
{
    if (getuid() != geteuid() || getgid() != getegid())
        return NULL;
    const char *value = getenv(name);
    return value && *value ? value : NULL;
}

bool os_default_variable(const char *name, const char *value)
{
    return setenv(name, value, 0) == 0;
}

void os_write_error(const char *string)
{
    for (ssize_t written = 0; *string && written >= 0; string += written < 0 ? 0 : written)
        written = write(STDERR_FILENO, string, strlen(string));
}

long os_process_id(void)
{
    return getpid();
}

static void note_fork(void)
{
    forked_child = true;
}

void os_watch_for_fork(void)
{
    static atomic_bool watching;
    if (!atomic_exchange(&watching, true))
        pthread_atfork(NULL, NULL, note_fork);
}

bool os_is_forked_child(void)
{
    return forked_child;
}

static void call_exit_function(void)
{
    if (!forked_child)
        exit_function();
}

#if OS_USES_LINUX && defined(__GLIBC__)
/* NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp): glibc's own names */
extern int __cxa_thread_atexit_impl(void (*destructor)(void *), void *argument, void *owner);
extern void *__dso_handle __attribute__((visibility("hidden")));
/* NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */

static void destroy_main_thread(void *unused)
{
    (void)unused;
    call_exit_function();
}

/* A driver's compiler registers its destructors whenever it first runs, so they precede any atexit handler of ours.
 * The main thread's own destructors precede them all. */
static void call_when_main_thread_ends(void)
{
    static atomic_bool registered;
    if (syscall(SYS_gettid) == getpid() && !atomic_exchange(&registered, true))
        __cxa_thread_atexit_impl(destroy_main_thread, NULL, &__dso_handle);
}
#endif

void os_call_at_exit(void (*function)(void))
{
    if (!atomic_exchange(&exit_function, function))
        (void)atexit(call_exit_function);
#if OS_USES_LINUX && defined(__GLIBC__)
    call_when_main_thread_ends();
#endif
}

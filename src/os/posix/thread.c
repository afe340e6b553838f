#include "os/thread.h"

#include "os/clock.h"
#include "os/posix/flavour.h"

#include <sched.h>
#include <signal.h>
#include <time.h>
#include <unistd.h>

void os_mutex_init(os_mutex *mutex)
{
    pthread_mutex_init(&mutex->native, NULL);
}

void os_mutex_destroy(os_mutex *mutex)
{
    pthread_mutex_destroy(&mutex->native);
}

void os_lock(os_mutex *mutex)
{
    pthread_mutex_lock(&mutex->native);
}

void os_unlock(os_mutex *mutex)
{
    pthread_mutex_unlock(&mutex->native);
}

void os_condition_init(os_condition *condition)
{
    pthread_condattr_t attributes;
    pthread_condattr_init(&attributes);
#if OS_USES_LINUX
    pthread_condattr_setclock(&attributes, CLOCK_MONOTONIC);
#endif
    pthread_cond_init(&condition->native, &attributes);
    pthread_condattr_destroy(&attributes);
}

void os_condition_destroy(os_condition *condition)
{
    pthread_cond_destroy(&condition->native);
}

void os_wait(os_condition *condition, os_mutex *mutex)
{
    pthread_cond_wait(&condition->native, &mutex->native);
}

/* On the clock that conditions use. macOS offers them only the time of day, so setting that stretches one wait. */
static struct timespec condition_time(double deadline)
{
#if !OS_USES_LINUX
    struct timespec day;
    clock_gettime(CLOCK_REALTIME, &day);
    deadline += (double)day.tv_sec + 1e-9 * (double)day.tv_nsec - os_now();
#endif
    const time_t seconds = (time_t)deadline;
    return (struct timespec){.tv_sec = seconds, .tv_nsec = (long)((deadline - (double)seconds) * 1e9)};
}

bool os_wait_until(os_condition *condition, os_mutex *mutex, double deadline)
{
    const double beyond_any_uptime = 1e9;
    if (deadline > beyond_any_uptime) {
        os_wait(condition, mutex);
        return true;
    }
    if (os_now() >= deadline)
        return false;
    const struct timespec until = condition_time(deadline);
    pthread_cond_timedwait(&condition->native, &mutex->native, &until);
    return true;
}

void os_wake_one(os_condition *condition)
{
    pthread_cond_signal(&condition->native);
}

void os_wake_all(os_condition *condition)
{
    pthread_cond_broadcast(&condition->native);
}

void os_lock_for_reading(os_shared_mutex *mutex)
{
    pthread_rwlock_rdlock(&mutex->native);
}

void os_lock_for_writing(os_shared_mutex *mutex)
{
    pthread_rwlock_wrlock(&mutex->native);
}

void os_unlock_shared(os_shared_mutex *mutex)
{
    pthread_rwlock_unlock(&mutex->native);
}

static void *run_thread(void *started)
{
    const os_thread *thread = started;
#ifdef __APPLE__
    pthread_setname_np(thread->name);
#endif
    thread->function(thread->argument);
    return NULL;
}

bool os_thread_start(os_thread *thread, const char *name, void (*function)(void *argument), void *argument)
{
    thread->name = name;
    thread->function = function;
    thread->argument = argument;

    /* Faults stay unblocked: the kernel kills a thread that faults with the signal blocked. */
    static const int faults[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGABRT, SIGTRAP, SIGSYS};
    sigset_t blocked;
    sigset_t earlier;
    sigfillset(&blocked);
    for (size_t i = 0; i < sizeof faults / sizeof *faults; i++)
        sigdelset(&blocked, faults[i]);

    pthread_sigmask(SIG_SETMASK, &blocked, &earlier);
    const bool started = pthread_create(&thread->native, NULL, run_thread, thread) == 0;
    pthread_sigmask(SIG_SETMASK, &earlier, NULL);
#if OS_USES_LINUX
    if (started)
        pthread_setname_np(thread->native, name);
#endif
    return started;
}

void os_thread_join(os_thread *thread)
{
    pthread_join(thread->native, NULL);
}

os_name os_thread_name(void)
{
    os_name name = {""};
#if OS_USES_LINUX || defined(__APPLE__)
    pthread_getname_np(pthread_self(), name.text, sizeof name.text);
#endif
    return name.text[0] ? name : (os_name){"thread"};
}

static void find_stack(void **lowest, size_t *bytes)
{
#if OS_USES_LINUX
    pthread_attr_t attributes;
    if (pthread_getattr_np(pthread_self(), &attributes) != 0)
        return;
    pthread_attr_getstack(&attributes, lowest, bytes);
    pthread_attr_destroy(&attributes);
#elif defined(__APPLE__)
    *bytes = pthread_get_stacksize_np(pthread_self());
    *lowest = (char *)pthread_get_stackaddr_np(pthread_self()) - *bytes;
#else
    *lowest = NULL;
    *bytes = 0;
#endif
}

bool os_is_on_this_stack(const void *pointer)
{
    static _Thread_local void *lowest;
    static _Thread_local size_t bytes;
    if (bytes == 0)
        find_stack(&lowest, &bytes);
    /* With no limit on its size, the stack is said to reach down to the heap: so only the frames in use count. */
    const uintptr_t frame = (uintptr_t)__builtin_frame_address(0);
    return frame - (uintptr_t)lowest < bytes && frame <= (uintptr_t)pointer &&
           (uintptr_t)pointer < (uintptr_t)lowest + bytes;
}

void os_thread_slot_set(os_thread_slot *slot, void *value)
{
    static os_mutex creation = OS_MUTEX_INIT;
    if (!slot->created) {
        os_lock(&creation);
        if (!slot->created)
            slot->created = pthread_key_create(&slot->key, slot->destroy) == 0;
        os_unlock(&creation);
    }
    if (slot->created)
        pthread_setspecific(slot->key, value);
}

unsigned os_processor_count(void)
{
#if OS_USES_LINUX
    cpu_set_t allowed;
    if (sched_getaffinity(0, sizeof allowed, &allowed) == 0)
        return (unsigned)CPU_COUNT(&allowed);
#endif
    const long online = sysconf(_SC_NPROCESSORS_ONLN);
    return online > 0 ? (unsigned)online : 1;
}

void os_yield(void)
{
    sched_yield();
}

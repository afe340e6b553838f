#include "os/thread.h"

#include "os/clock.h"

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
    pthread_condattr_setclock(&attributes, CLOCK_MONOTONIC);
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

bool os_wait_until(os_condition *condition, os_mutex *mutex, double deadline)
{
    const double beyond_any_uptime = 1e9;
    if (deadline > beyond_any_uptime) {
        os_wait(condition, mutex);
        return true;
    }
    if (os_now() >= deadline)
        return false;
    struct timespec until = {.tv_sec = (time_t)deadline};
    until.tv_nsec = (long)((deadline - (double)until.tv_sec) * 1e9);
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

void os_spin_lock(os_spinlock *lock)
{
    for (unsigned turns = 1; atomic_exchange_explicit(&lock->taken, true, memory_order_acquire); turns++) {
        if (turns % 64 == 0)
            os_yield();
        else
            os_relax();
    }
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
    thread->function(thread->argument);
    return NULL;
}

bool os_thread_start(os_thread *thread, const char *name, void (*function)(void *argument), void *argument)
{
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
#ifdef __linux__
    if (started)
        pthread_setname_np(thread->native, name);
#else
    (void)name;
#endif
    return started;
}

void os_thread_join(os_thread *thread)
{
    pthread_join(thread->native, NULL);
}

uint64_t os_thread_id(void)
{
    static _Atomic uint64_t threads_seen;
    static _Thread_local uint64_t id;
    if (id == 0)
        id = ++threads_seen;
    return id;
}

os_name os_thread_name(void)
{
    os_name name = {""};
    if (pthread_getname_np(pthread_self(), name.words, sizeof name.words) != 0 || !name.words[0])
        return (os_name){"thread"};
    return name;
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
#ifdef __linux__
    cpu_set_t allowed;
    if (sched_getaffinity(0, sizeof allowed, &allowed) == 0)
        return (unsigned)CPU_COUNT(&allowed);
#endif
    const long online = sysconf(_SC_NPROCESSORS_ONLN);
    return online > 0 ? (unsigned)online : 1;
}

void os_relax(void)
{
#if defined(__x86_64__) || defined(__i386__)
    __builtin_ia32_pause();
#elif defined(__aarch64__)
    __asm__ volatile("yield");
#endif
}

void os_yield(void)
{
    sched_yield();
}

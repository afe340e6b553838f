/* What needs no call to the system. */
#include "os/thread.h"

/* It only reads while it waits, or the waiters would keep taking the line from the thread that is to unlock it. */
void os_spin_lock_slowly(os_spinlock *lock)
{
    for (unsigned turns = 1; atomic_load_explicit(&lock->taken, memory_order_relaxed) ||
                             atomic_exchange_explicit(&lock->taken, true, memory_order_acquire);
         turns++) {
        if (turns % 64 == 0)
            os_yield();
        else
            os_relax();
    }
}

uint64_t os_thread_id(void)
{
    static _Atomic uint64_t threads_seen;
    static _Thread_local uint64_t id;
    if (id == 0)
        id = ++threads_seen;
    return id;
}

void os_relax(void)
{
#if defined(__x86_64__) || defined(__i386__)
    __builtin_ia32_pause();
#elif defined(__aarch64__)
    __asm__ volatile("yield");
#endif
}

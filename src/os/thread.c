/* The parts of thread.h that are the same on every system. */
#include "os/thread.h"

/* A waiter only reads the lock until it is free. Writes would keep taking the cache line from the thread that has to
 * unlock it. */
void os_spin_lock_slowly(os_spinlock *lock)
{
    for (unsigned spins = 1; atomic_load_explicit(&lock->taken, memory_order_relaxed) ||
                             atomic_exchange_explicit(&lock->taken, true, memory_order_acquire);
         spins++) {
        if (spins % 64 == 0)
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

/* Threads and what they synchronise with. */
#ifndef FERRY_OS_THREAD_H
#define FERRY_OS_THREAD_H

#include "os/native.h"

#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>

typedef struct {
    native_mutex native;
} os_mutex;
#define OS_MUTEX_INIT     \
    {                     \
        NATIVE_MUTEX_INIT \
    }

void os_mutex_init(os_mutex *mutex);
void os_mutex_destroy(os_mutex *mutex);
void os_lock(os_mutex *mutex);
void os_unlock(os_mutex *mutex);

typedef struct {
    native_condition native;
} os_condition;

void os_condition_init(os_condition *condition);
void os_condition_destroy(os_condition *condition);
void os_wait(os_condition *condition, os_mutex *mutex);
/* `deadline` is a time of os_now, or OS_NEVER. Returns false once it has passed. May wake early. */
bool os_wait_until(os_condition *condition, os_mutex *mutex, double deadline);
void os_wake_one(os_condition *condition);
void os_wake_all(os_condition *condition);

/* For a handful of instructions, in objects too numerous for a mutex each. Zero is unlocked. */
typedef struct {
    atomic_bool taken;
} os_spinlock;

void os_spin_lock_slowly(os_spinlock *lock);

static inline void os_spin_lock(os_spinlock *lock)
{
    if (atomic_exchange_explicit(&lock->taken, true, memory_order_acquire))
        os_spin_lock_slowly(lock);
}

static inline void os_spin_unlock(os_spinlock *lock)
{
    atomic_store_explicit(&lock->taken, false, memory_order_release);
}

typedef struct {
    native_shared_mutex native;
} os_shared_mutex;
#define OS_SHARED_MUTEX_INIT     \
    {                            \
        NATIVE_SHARED_MUTEX_INIT \
    }

void os_lock_for_reading(os_shared_mutex *mutex);
void os_lock_for_writing(os_shared_mutex *mutex);
void os_unlock_shared(os_shared_mutex *mutex);

typedef struct {
    native_thread native;
    const char *name;
    void (*function)(void *argument);
    void *argument;
} os_thread;

/* The thread takes none of the program's asynchronous signals. `thread` and `name` must stay until the join. */
bool os_thread_start(os_thread *thread, const char *name, void (*function)(void *argument), void *argument);
void os_thread_join(os_thread *thread);

/* Never zero and never reused. */
uint64_t os_thread_id(void);

typedef struct {
    char text[64];
} os_name;

/* What a debugger calls this thread. */
os_name os_thread_name(void);

/* False too where the system does not tell. */
bool os_is_on_this_stack(const void *pointer);

/* A value for each thread, given to `destroy` when that thread ends. Define one statically, with `destroy` set. */
typedef struct {
    void (*destroy)(void *value);
    native_key key;
    atomic_bool created;
} os_thread_slot;

void os_thread_slot_set(os_thread_slot *slot, void *value);

/* The processors that this process may run on. */
unsigned os_processor_count(void);

/* Pauses the processor for one iteration of a busy wait. */
void os_relax(void);
/* Lets another thread have this processor, if one is ready. */
void os_yield(void);

#endif

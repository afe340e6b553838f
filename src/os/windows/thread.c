#include "os/thread.h"

#include "os/clock.h"
#include "os/library.h"
#include "os/windows/win32.h"

#include <process.h>
#include <stdio.h>
#include <stdlib.h>

_Static_assert(sizeof(native_mutex) == sizeof(SRWLOCK) && sizeof(native_condition) == sizeof(CONDITION_VARIABLE),
               "os/native.h must match <windows.h>");

void os_mutex_init(os_mutex *mutex)
{
    InitializeSRWLock((SRWLOCK *)&mutex->native);
}

void os_mutex_destroy(os_mutex *mutex)
{
    (void)mutex;
}

void os_lock(os_mutex *mutex)
{
    AcquireSRWLockExclusive((SRWLOCK *)&mutex->native);
}

void os_unlock(os_mutex *mutex)
{
    ReleaseSRWLockExclusive((SRWLOCK *)&mutex->native);
}

void os_condition_init(os_condition *condition)
{
    InitializeConditionVariable((CONDITION_VARIABLE *)&condition->native);
}

void os_condition_destroy(os_condition *condition)
{
    (void)condition;
}

static void wait_for(os_condition *condition, os_mutex *mutex, DWORD milliseconds)
{
    SleepConditionVariableSRW((CONDITION_VARIABLE *)&condition->native, (SRWLOCK *)&mutex->native, milliseconds, 0);
}

void os_wait(os_condition *condition, os_mutex *mutex)
{
    wait_for(condition, mutex, INFINITE);
}

/* A condition times out only on the scheduler's tick. So the last tick before a deadline is spent in short sleeps. */
bool os_wait_until(os_condition *condition, os_mutex *mutex, double deadline)
{
    const double tick = 0.016;
    const double nap = 0.0005;
    const double longest = 3600;
    const double left = deadline - os_now();
    if (left <= 0)
        return false;
    if (left > tick + 0.001) {
        wait_for(condition, mutex, (DWORD)(1e3 * (left < longest ? left - tick : longest)));
    } else {
        os_unlock(mutex);
        os_sleep(left < nap ? left : nap);
        os_lock(mutex);
    }
    return true;
}

void os_wake_one(os_condition *condition)
{
    WakeConditionVariable((CONDITION_VARIABLE *)&condition->native);
}

void os_wake_all(os_condition *condition)
{
    WakeAllConditionVariable((CONDITION_VARIABLE *)&condition->native);
}

void os_lock_for_reading(os_shared_mutex *mutex)
{
    AcquireSRWLockShared((SRWLOCK *)&mutex->native.lock);
}

void os_lock_for_writing(os_shared_mutex *mutex)
{
    AcquireSRWLockExclusive((SRWLOCK *)&mutex->native.lock);
    mutex->native.is_written = true;
}

void os_unlock_shared(os_shared_mutex *mutex)
{
    if (mutex->native.is_written) {
        mutex->native.is_written = false;
        ReleaseSRWLockExclusive((SRWLOCK *)&mutex->native.lock);
    } else {
        ReleaseSRWLockShared((SRWLOCK *)&mutex->native.lock);
    }
}

/* Threads have had names since Windows 10, and MinGW's import libraries lag behind. */
typedef HRESULT(WINAPI *name_setter)(HANDLE thread, const wchar_t *name);
typedef HRESULT(WINAPI *name_getter)(HANDLE thread, wchar_t **name);

static os_function find_in_system(const char *name)
{
    return (os_function)GetProcAddress(GetModuleHandleW(L"kernelbase.dll"), name);
}

static unsigned __stdcall run_thread(void *started)
{
    const os_thread *thread = started;
    const name_setter set_name = (name_setter)find_in_system("SetThreadDescription");
    wchar_t *name = wide_from_utf8(thread->name);
    if (set_name && name)
        set_name(GetCurrentThread(), name);
    free(name);
    thread->function(thread->argument);
    return 0;
}

bool os_thread_start(os_thread *thread, const char *name, void (*function)(void *argument), void *argument)
{
    /* As on Linux: these threads run users' functions and drivers' compilers. It is address space, not memory. */
    const unsigned stack_bytes = 8U << 20;
    library_pin_self();
    *thread = (os_thread){.name = name, .function = function, .argument = argument};
    thread->native =
        (HANDLE)_beginthreadex(NULL, stack_bytes, run_thread, thread, STACK_SIZE_PARAM_IS_A_RESERVATION, NULL);
    return thread->native != NULL;
}

void os_thread_join(os_thread *thread)
{
    WaitForSingleObject(thread->native, INFINITE);
    CloseHandle(thread->native);
}

os_name os_thread_name(void)
{
    os_name name = {"thread"};
    const name_getter get_name = (name_getter)find_in_system("GetThreadDescription");
    wchar_t *wide = NULL;
    char *words = get_name && SUCCEEDED(get_name(GetCurrentThread(), &wide)) && wide ? utf8_from_wide(wide) : NULL;
    if (words && *words)
        snprintf(name.text, sizeof name.text, "%s", words);
    free(words);
    LocalFree(wide);
    return name;
}

bool os_is_on_this_stack(const void *pointer)
{
    ULONG_PTR lowest = 0;
    ULONG_PTR highest = 0;
    GetCurrentThreadStackLimits(&lowest, &highest);
    return lowest <= (uintptr_t)pointer && (uintptr_t)pointer < highest;
}

/* The system's callback is told the value alone. */
typedef struct {
    const os_thread_slot *slot;
    void *value;
} slot_entry;

static void WINAPI empty_slot(void *stored)
{
    slot_entry *entry = stored;
    if (!entry || process_is_being_torn_down())
        return;
    FlsSetValue(entry->slot->key, NULL);
    if (entry->value)
        entry->slot->destroy(entry->value);
    free(entry);
}

void os_thread_slot_set(os_thread_slot *slot, void *value)
{
    static os_mutex creation = OS_MUTEX_INIT;
    if (!slot->created) {
        library_pin_self();
        os_lock(&creation);
        if (!slot->created) {
            slot->key = FlsAlloc(empty_slot);
            slot->created = slot->key != FLS_OUT_OF_INDEXES;
        }
        os_unlock(&creation);
    }
    if (!slot->created)
        return;
    slot_entry *entry = FlsGetValue(slot->key);
    if (!entry)
        entry = malloc(sizeof *entry);
    if (!entry)
        return;
    *entry = (slot_entry){slot, value};
    if (!FlsSetValue(slot->key, entry))
        free(entry);
}

unsigned os_processor_count(void)
{
    /* The masks cover one group of 64 processors, so they tell something only if they differ. */
    DWORD_PTR allowed = 0;
    DWORD_PTR present = 0;
    if (GetProcessAffinityMask(GetCurrentProcess(), &allowed, &present) && allowed != present && allowed != 0)
        return (unsigned)__builtin_popcountll(allowed);
    const DWORD count = GetActiveProcessorCount(ALL_PROCESSOR_GROUPS);
    return count > 0 ? count : 1;
}

void os_yield(void)
{
    SwitchToThread();
}

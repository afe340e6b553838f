/* A vectored handler sees a fault before any __try or catch of the program does. It runs as an ordinary call on the
 * thread that faulted, so it may take locks. */
#include "os/fault_handler.h"

#include "os/thread.h"
#include "os/windows/win32.h"

#include <errno.h>

static os_mutex lock = OS_MUTEX_INIT;
static os_condition posted;
static os_condition word_changed;
static unsigned posts;

static LONG WINAPI handle_exception(EXCEPTION_POINTERS *exception)
{
    const EXCEPTION_RECORD *record = exception->ExceptionRecord;
    if (record->ExceptionCode != EXCEPTION_ACCESS_VIOLATION || record->NumberParameters < 2 ||
        record->ExceptionInformation[0] == EXCEPTION_EXECUTE_FAULT)
        return EXCEPTION_CONTINUE_SEARCH;
    const DWORD interrupted_error = GetLastError();
    const int interrupted_errno = errno;
    const fault_kind kind = record->ExceptionInformation[0] == EXCEPTION_WRITE_FAULT ? FAULT_WRITE : FAULT_READ;
    const bool served =
        !process_is_being_torn_down() && faults_serve((void *)record->ExceptionInformation[1], kind, false);
    errno = interrupted_errno;
    SetLastError(interrupted_error);
    return served ? EXCEPTION_CONTINUE_EXECUTION : EXCEPTION_CONTINUE_SEARCH;
}

bool fault_handler_prepare(void)
{
    static void *handler;
    if (!handler) {
        library_pin_self();
        os_condition_init(&posted);
        os_condition_init(&word_changed);
        handler = AddVectoredExceptionHandler(1, handle_exception);
    }
    return handler != NULL;
}

/* Nobody can replace the handler, so it never needs putting back. */
void fault_handler_install(void)
{
}

void fault_semaphore_post(void)
{
    os_lock(&lock);
    posts++;
    os_wake_one(&posted);
    os_unlock(&lock);
}

void fault_semaphore_wait(void)
{
    os_lock(&lock);
    while (posts == 0)
        os_wait(&posted, &lock);
    posts--;
    os_unlock(&lock);
}

void fault_wait_while(atomic_int *word, int value)
{
    os_lock(&lock);
    while (*word == value)
        os_wait(&word_changed, &lock);
    os_unlock(&lock);
}

void fault_set_and_wake(atomic_int *word, int value)
{
    os_lock(&lock);
    *word = value;
    os_wake_all(&word_changed);
    os_unlock(&lock);
}

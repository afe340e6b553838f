#include "os/process.h"

#include "os/library.h"
#include "os/thread.h"
#include "os/windows/win32.h"

#include <stdlib.h>
#include <string.h>

/* Each value that a variable has had, in UTF-8. Callers keep what they are given, as with getenv. */
typedef struct known_value {
    struct known_value *next;
    char string[];
} known_value;

static const char *keep(const char *string)
{
    static os_mutex lock = OS_MUTEX_INIT;
    static known_value *values;
    os_lock(&lock);
    known_value *value = values;
    while (value && strcmp(value->string, string) != 0)
        value = value->next;
    if (!value) {
        value = malloc(sizeof *value + strlen(string) + 1);
        if (value) {
            memcpy(value->string, string, strlen(string) + 1);
            value->next = values;
            values = value;
        }
    }
    os_unlock(&lock);
    return value ? value->string : NULL;
}

/* Not getenv, which has the wrong encoding and misses what a program with another C library has set. */
const char *os_variable(const char *name)
{
    wchar_t *wide_name = wide_from_utf8(name);
    const DWORD room = wide_name ? GetEnvironmentVariableW(wide_name, NULL, 0) : 0;
    wchar_t *wide = room > 1 ? calloc(room, sizeof *wide) : NULL;
    char *string = wide && GetEnvironmentVariableW(wide_name, wide, room) < room ? utf8_from_wide(wide) : NULL;
    const char *value = string && *string ? keep(string) : NULL;
    free(string);
    free(wide);
    free(wide_name);
    return value;
}

bool os_default_variable(const char *name, const char *value)
{
    return getenv(name) || _putenv_s(name, value) == 0;
}

void os_write_error(const char *string)
{
    HANDLE errors = GetStdHandle(STD_ERROR_HANDLE);
    DWORD written = 0;
    while (*string && WriteFile(errors, string, (DWORD)strlen(string), &written, NULL) && written > 0)
        string += written;
}

long os_process_id(void)
{
    return (long)GetCurrentProcessId();
}

void os_watch_for_fork(void)
{
}

bool os_is_forked_child(void)
{
    return false;
}

bool process_is_being_torn_down(void)
{
    BOOLEAN(WINAPI * ask)(void) = NULL;
    ask = (__typeof__(ask))(os_function)GetProcAddress(GetModuleHandleW(L"ntdll.dll"), "RtlDllShutdownInProgress");
    return ask && ask();
}

static void (*exit_function)(void);

/* The C library that the program does not use runs its list only as it is unloaded. */
static void call_exit_function(void)
{
    if (!process_is_being_torn_down())
        exit_function();
}

static void call_at_exit_of(const wchar_t *c_library, const char *registrar, void (*function)(void))
{
    HMODULE module = GetModuleHandleW(c_library);
    int (*add)(void (*)(void)) = NULL;
    if (module)
        add = (int (*)(void (*)(void)))(os_function)GetProcAddress(module, registrar);
    if (add)
        add(function);
}

static bool is_linked_into_program(void)
{
    static const char address_in_module;
    HMODULE self = NULL;
    GetModuleHandleExW(GET_MODULE_HANDLE_EX_FLAG_FROM_ADDRESS | GET_MODULE_HANDLE_EX_FLAG_UNCHANGED_REFCOUNT,
                       (const void *)&address_in_module, &self);
    return self == GetModuleHandleW(NULL);
}

/* A DLL's own atexit runs after every other thread has been killed, when a wait would never end. So the function goes
 * on the program's list, which is in one of the system's two C libraries. */
void os_call_at_exit(void (*function)(void))
{
    static atomic_bool is_registered;
    if (atomic_exchange(&is_registered, true))
        return;
    if (is_linked_into_program()) {
        (void)atexit(function);
        return;
    }
    library_pin_self();
    exit_function = function;
    call_at_exit_of(L"ucrtbase.dll", "_crt_atexit", call_exit_function);
    call_at_exit_of(L"msvcrt.dll", "atexit", call_exit_function);
}

/* Starts this program again with its output in a pipe, which the parent polls until the child ends or times out. */
#include "os/child.h"

#include "os/child_lines.h"
#include "os/clock.h"
#include "os/windows/win32.h"

#include <stdio.h>
#include <stdlib.h>
#include <wchar.h>

enum {
    LONGEST = 32768, /* of a path, a variable or a command line */
    MOST_SETTINGS = 8
};

typedef struct {
    wchar_t letters[LONGEST];
    size_t length; /* LONGEST or more if they did not fit */
} command_text;

typedef struct {
    HANDLE pipe;
    child_lines lines;
} output;

static void add_characters(command_text *to, wchar_t letter, size_t count)
{
    for (; count > 0; count--, to->length++) {
        if (to->length < LONGEST - 1)
            to->letters[to->length] = letter;
    }
}

/* As the C library will split it: backslashes are doubled only where a quote follows them. */
static void add_argument(command_text *to, const wchar_t *argument)
{
    add_characters(to, L' ', 1);
    add_characters(to, L'"', 1);
    for (;; argument++) {
        const size_t slashes = wcsspn(argument, L"\\");
        argument += slashes;
        add_characters(to, L'\\', *argument == L'"' || !*argument ? 2 * slashes + (*argument == L'"') : slashes);
        if (!*argument)
            break;
        add_characters(to, *argument, 1);
    }
    add_characters(to, L'"', 1);
}

static bool build_command_line(command_text *command, const char *const *arguments)
{
    *command = (command_text){L"ferry", 5};
    for (; *arguments; arguments++) {
        wchar_t *argument = wide_from_utf8(*arguments);
        if (!argument)
            return false;
        add_argument(command, argument);
        free(argument);
    }
    SetLastError(ERROR_FILENAME_EXCED_RANGE);
    return command->length < LONGEST;
}

/* The child inherits this process's environment, which has one thread and can change for a moment. */
typedef struct {
    wchar_t *name;
    wchar_t *earlier; /* NULL if it was unset */
} changed_variable;

static changed_variable change_variable(const char *name, const char *value)
{
    changed_variable change = {.name = wide_from_utf8(name)};
    wchar_t *wide = change.name ? wide_from_utf8(value) : NULL;
    const DWORD room = change.name ? GetEnvironmentVariableW(change.name, NULL, 0) : 0;
    change.earlier = room > 0 ? calloc(room, sizeof *change.earlier) : NULL;
    if (change.earlier)
        GetEnvironmentVariableW(change.name, change.earlier, room);
    if (wide)
        SetEnvironmentVariableW(change.name, wide);
    free(wide);
    return change;
}

static void restore_variable(changed_variable change)
{
    if (change.name)
        SetEnvironmentVariableW(change.name, change.earlier);
    free(change.earlier);
    free(change.name);
}

/* Returns the system's error, or zero. */
static DWORD start(const os_child *child, HANDLE pipe, PROCESS_INFORMATION *started)
{
    static wchar_t self[LONGEST];
    static command_text command;
    if (GetModuleFileNameW(NULL, self, LONGEST) == 0 || !build_command_line(&command, child->arguments) ||
        !SetHandleInformation(pipe, HANDLE_FLAG_INHERIT, HANDLE_FLAG_INHERIT))
        return GetLastError();

    changed_variable changes[MOST_SETTINGS];
    size_t count = 0;
    for (const char *const *setting = child->settings; setting && *setting && count < MOST_SETTINGS; setting += 2)
        changes[count++] = change_variable(setting[0], setting[1]);
    /* It inherits this too: a crash must end it, not open a dialog box. */
    const UINT mode = SetErrorMode(SEM_FAILCRITICALERRORS | SEM_NOGPFAULTERRORBOX);
    STARTUPINFOW how = {.cb = sizeof how, .dwFlags = STARTF_USESTDHANDLES, .hStdOutput = pipe, .hStdError = pipe};
    const bool is_started =
        CreateProcessW(self, command.letters, NULL, NULL, TRUE, CREATE_SUSPENDED, NULL, NULL, &how, started);
    const DWORD error = is_started ? 0 : GetLastError();
    SetErrorMode(mode);
    while (count > 0)
        restore_variable(changes[--count]);
    return error;
}

/* One that hangs must not outlive its parent: it dies when this handle is closed. */
static HANDLE kill_with_parent(HANDLE process)
{
    JOBOBJECT_EXTENDED_LIMIT_INFORMATION limits = {
        .BasicLimitInformation.LimitFlags = JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE,
    };
    HANDLE job = CreateJobObjectW(NULL, NULL);
    if (job && SetInformationJobObject(job, JobObjectExtendedLimitInformation, &limits, sizeof limits))
        AssignProcessToJobObject(job, process);
    return job;
}

/* Returns whether any output was read. */
static bool read_output(output *from)
{
    char bytes[4096];
    DWORD count = 0;
    if (!PeekNamedPipe(from->pipe, NULL, 0, NULL, &count, NULL) || count == 0 ||
        !ReadFile(from->pipe, bytes, count < sizeof bytes ? count : sizeof bytes, &count, NULL))
        return false;
    child_lines_add(&from->lines, bytes, count);
    return count > 0;
}

static const char *crash_name(DWORD code)
{
    switch (code) {
    case EXCEPTION_ACCESS_VIOLATION:
        return "Access violation";
    case EXCEPTION_ILLEGAL_INSTRUCTION:
        return "Illegal instruction";
    case EXCEPTION_INT_DIVIDE_BY_ZERO:
        return "Division by zero";
    case EXCEPTION_STACK_OVERFLOW:
        return "Stack overflow";
    default:
        return "Exception";
    }
}

/* The end of the pipe does not show that the child has ended: a driver may close it, or start a process that keeps it
 * open. */
static os_child_result supervise(HANDLE process, output *from)
{
    bool ended = false;
    while (!ended && os_now() <= from->lines.deadline)
        ended = WaitForSingleObject(process, read_output(from) ? 0 : 5) == WAIT_OBJECT_0;
    /* A process that is stuck inside the kernel does not die, so this wait has an end too. */
    if (!ended && TerminateProcess(process, 1))
        WaitForSingleObject(process, 1000);
    const double enough = os_now() + 1;
    while (read_output(from) && os_now() < enough)
        continue;
    child_lines_finish(&from->lines);

    DWORD code = 0;
    if (!ended || !GetExitCodeProcess(process, &code))
        return (os_child_result){.end = OS_CHILD_HUNG};
    /* A process that crashes exits with the exception's code. exit(-1) is none. */
    if (code < 0x80000000 || code >= 0xF0000000)
        return (os_child_result){.end = OS_CHILD_EXITED, .code = (int)code};
    os_child_result result = {.end = OS_CHILD_CRASHED};
    snprintf(result.reason, sizeof result.reason, "%s, 0x%lX", crash_name(code), code);
    return result;
}

static os_child_result not_started(DWORD error)
{
    os_child_result result = {.end = OS_CHILD_NOT_STARTED};
    snprintf(result.reason, sizeof result.reason, "%s", os_system_reason((os_file_error)error).text);
    return result;
}

os_child_result os_child_run(const os_child *child)
{
    HANDLE reading;
    HANDLE writing;
    if (!CreatePipe(&reading, &writing, NULL, 1 << 16))
        return not_started(GetLastError());
    PROCESS_INFORMATION started = {0};
    const DWORD error = start(child, writing, &started);
    CloseHandle(writing);
    if (error) {
        CloseHandle(reading);
        return not_started(error);
    }
    HANDLE leash = kill_with_parent(started.hProcess);
    ResumeThread(started.hThread);
    const os_child_result result =
        supervise(started.hProcess, &(output){.pipe = reading, .lines = child_lines_begin(child, true)});
    if (leash)
        CloseHandle(leash);
    CloseHandle(started.hThread);
    CloseHandle(started.hProcess);
    CloseHandle(reading);
    return result;
}

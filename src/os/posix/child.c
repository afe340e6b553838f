/* Forks and executes this program again, with its output in a pipe that the parent polls until the child ends or times
 * out. */
#include "os/child.h"

#include "os/child_lines.h"
#include "os/clock.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <poll.h>
#include <signal.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#if defined(__APPLE__)
#include <mach-o/dyld.h>
#elif defined(__linux__)
#include <sys/prctl.h>
#endif

enum {
    MAX_ARGUMENTS = 16,
    CANNOT_EXECUTE = 127
};

typedef struct {
    int descriptor; /* -1 once it has ended */
    child_lines lines;
} output;

static void execute_self(char *const *arguments)
{
#if defined(__APPLE__)
    char path[PATH_MAX];
    uint32_t room = sizeof path;
    if (_NSGetExecutablePath(path, &room) == 0)
        execv(path, arguments);
#elif defined(__linux__)
    char path[PATH_MAX] = "";
    if (readlink("/proc/self/exe", path, sizeof path - 1) > 0)
        execv(path, arguments);
    execvp(program_invocation_name, arguments);
#else
    execvp(arguments[0], arguments);
#endif
}

_Noreturn static void become_child(const os_child *child, const int ends[2])
{
#ifdef __linux__
    prctl(PR_SET_PDEATHSIG, SIGKILL); /* one that hangs must not outlive its parent */
#endif
    setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
    close(ends[0]);
    dup2(ends[1], STDOUT_FILENO);
    dup2(ends[1], STDERR_FILENO);
    if (ends[1] > STDERR_FILENO)
        close(ends[1]);
    for (const char *const *setting = child->settings; setting && *setting; setting += 2)
        setenv(setting[0], setting[1], 1);
    const char *arguments[MAX_ARGUMENTS + 2] = {"ferry"};
    for (size_t i = 0; i < MAX_ARGUMENTS && child->arguments[i]; i++)
        arguments[i + 1] = child->arguments[i];
    execute_self((char *const *)arguments);
    perror("cannot start a second copy of this program");
    _exit(CANNOT_EXECUTE);
}

/* Returns whether any output was read. */
static bool read_output(output *from, int milliseconds)
{
    if (poll(&(struct pollfd){.fd = from->descriptor, .events = POLLIN}, 1, milliseconds) <= 0)
        return false;
    char bytes[4096];
    const ssize_t count = read(from->descriptor, bytes, sizeof bytes);
    if (count == 0)
        from->descriptor = -1;
    if (count > 0)
        child_lines_add(&from->lines, bytes, (size_t)count);
    return count > 0;
}

/* The end of the pipe does not show that the child has ended: a driver may close it, or start a process that keeps it
 * open. */
static bool wait_for_exit(pid_t process, output *from, int *status)
{
    while (waitpid(process, status, WNOHANG) != process) {
        if (os_now() > from->lines.deadline)
            return false;
        read_output(from, 5);
    }
    return true;
}

static os_child_result supervise(pid_t process, output *from)
{
    int status = 0;
    const bool ended = wait_for_exit(process, from, &status);
    if (!ended) {
        /* A process that is stuck inside the kernel does not die, so this wait has an end too. */
        kill(process, SIGKILL);
        from->lines.deadline = os_now() + 1;
        wait_for_exit(process, from, &status);
    }
    const double enough = os_now() + 1;
    while (read_output(from, 0) && os_now() < enough) {
    }
    child_lines_finish(&from->lines);

    if (!ended)
        return (os_child_result){.end = OS_CHILD_HUNG};
    if (WIFEXITED(status))
        return (os_child_result){.end = OS_CHILD_EXITED, .code = WEXITSTATUS(status)};
    os_child_result result = {.end = OS_CHILD_CRASHED};
    snprintf(result.reason, sizeof result.reason, "%s", strsignal(WTERMSIG(status)));
    return result;
}

os_child_result os_child_run(const os_child *child)
{
    signal(SIGCHLD, SIG_DFL); /* if it is inherited as ignored, there is no status to wait for */
    int ends[2] = {-1, -1};
    const pid_t process = pipe(ends) == 0 ? fork() : -1;
    if (process == 0)
        become_child(child, ends);
    os_child_result result = {.end = OS_CHILD_NOT_STARTED};
    if (process < 0)
        snprintf(result.reason, sizeof result.reason, "%s", strerror(errno));
    if (ends[0] < 0)
        return result;
    close(ends[1]);
    if (process > 0)
        result = supervise(process, &(output){.descriptor = ends[0], .lines = child_lines_begin(child, false)});
    close(ends[0]);
    return result;
}

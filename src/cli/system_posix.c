/* system.h for Linux and macOS. */
#include "system.h"

#include <fcntl.h>
#include <limits.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

void system_start(void)
{
}

const char *system_last_name(const char *path)
{
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

char *system_resolve(const char *path)
{
    return realpath(path, NULL);
}

bool system_has_entry(const char *path)
{
    struct stat facts;
    return lstat(path, &facts) == 0;
}

bool system_is_same_file(const char *a, const char *b)
{
    struct stat first;
    struct stat second;
    return stat(a, &first) == 0 && stat(b, &second) == 0 && first.st_dev == second.st_dev &&
           first.st_ino == second.st_ino;
}

int system_open_for_reading(const char *path)
{
    return open(path, O_RDONLY | O_CLOEXEC);
}

void system_take_permissions(int descriptor, const char *replaced)
{
    const mode_t mask = umask(0);
    umask(mask);
    struct stat facts;
    /* A file system without permissions refuses this, which does no harm. */
    fchmod(descriptor, stat(replaced, &facts) == 0 ? facts.st_mode & 0777 : 0666 & ~mask);
}

bool system_flush_to_disk(int descriptor)
{
    return fsync(descriptor) == 0;
}

bool system_rename(const char *from, const char *to)
{
    return rename(from, to) == 0;
}

void system_exec_relative(const char *relative, char *const *words)
{
    char path[PATH_MAX];
    if (!realpath("/proc/self/exe", path))
        return;
    const size_t folder = (size_t)(system_last_name(path) - path);
    (void)snprintf(path + folder, sizeof path - folder, "%s", relative);
    execv(path, words);
}

static void (*clean_up)(void);

static void clean_up_and_exit(int signal_number)
{
    clean_up();
    raise(signal_number);
}

void system_on_interrupt(void (*handler)(void))
{
    static const int fatal[] = {SIGHUP, SIGINT, SIGQUIT, SIGTERM};
    clean_up = handler;
    const struct sigaction removal = {.sa_handler = clean_up_and_exit, .sa_flags = (int)SA_RESETHAND};
    for (size_t i = 0; i < sizeof fatal / sizeof *fatal; i++) {
        struct sigaction before;
        if (sigaction(fatal[i], NULL, &before) == 0 && before.sa_handler != SIG_IGN)
            sigaction(fatal[i], &removal, NULL);
    }
    /* Passing the limit on file sizes then fails the write. */
    sigaction(SIGXFSZ, &(struct sigaction){.sa_handler = SIG_IGN}, NULL);
}

static void (*explain_fault)(void);
static struct sigaction earlier_segv;
static struct sigaction earlier_bus;

static void explain_and_crash(int signal_number)
{
    explain_fault();
    /* The instruction runs again, and faults as it would have without this handler. */
    sigaction(signal_number, signal_number == SIGSEGV ? &earlier_segv : &earlier_bus, NULL);
}

void system_on_memory_fault(void (*explain)(void))
{
    explain_fault = explain;
    const struct sigaction explanation = {.sa_handler = explain_and_crash};
    sigaction(SIGSEGV, &explanation, &earlier_segv);
    sigaction(SIGBUS, &explanation, &earlier_bus);
}

#include "fault.h"

#include <signal.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <unistd.h>

static atomic_bool kernel_is_running;
static struct sigaction earlier_segv;
static struct sigaction earlier_bus;

static void explain_fault(int signal_number)
{
    static const char words[] = "ferry: the kernel touched memory outside its buffers, and nothing was saved. "
                                "Check the grid and the sizes that it was given.\n";
    if (kernel_is_running) {
        const ssize_t written = write(STDERR_FILENO, words, sizeof words - 1);
        (void)written;
        _exit(EXIT_FAILURE);
    }
    /* The instruction runs again, and faults as it would have without this handler. */
    sigaction(signal_number, signal_number == SIGSEGV ? &earlier_segv : &earlier_bus, NULL);
}

void fault_watch(void)
{
    const struct sigaction explanation = {.sa_handler = explain_fault};
    sigaction(SIGSEGV, &explanation, &earlier_segv);
    sigaction(SIGBUS, &explanation, &earlier_bus);
}

void fault_blame_kernel(bool on)
{
    kernel_is_running = on;
}

#include "fault.h"

#include "system.h"

#include <stdatomic.h>
#include <stdlib.h>
#include <unistd.h>

static atomic_bool kernel_is_running;

static void explain_fault(void)
{
    static const char words[] = "ferry: the kernel accessed memory outside its buffers, and nothing was saved. "
                                "Check the grid and the sizes that it was given.\n";
    if (kernel_is_running) {
        const ssize_t written = write(STDERR_FILENO, words, sizeof words - 1);
        (void)written;
        _exit(EXIT_FAILURE);
    }
}

void fault_watch(void)
{
    system_on_memory_fault(explain_fault);
}

void fault_explain_as_kernel(bool on)
{
    kernel_is_running = on;
}

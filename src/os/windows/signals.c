#include "os/signals.h"

/* On Windows there is nothing to restore. A vectored handler, which is what Ferry uses, is added and never replaced. */
void os_signals_note(void)
{
}

void os_signals_restore(void)
{
}

/* Preserves the program's signal handlers, which LLVM replaces with its own when a driver starts it. */
#ifndef FERRY_OS_SIGNALS_H
#define FERRY_OS_SIGNALS_H

/* Put these round a driver call that may start a compiler. Pairs may overlap, and each begins and ends on one thread.
 * Only handlers that the compiler replaced are restored, so one that another thread of the program sets meanwhile
 * stays. A driver that handles SIGFPE still gets it for the threads that it started. */
void os_signals_note(void);
void os_signals_restore(void);

#endif

/* The program's signal handlers, which LLVM replaces with its own when a driver starts it. */
#ifndef FERRY_OS_SIGNALS_H
#define FERRY_OS_SIGNALS_H

/* Put these round a driver call that may start a compiler. Pairs may overlap, and each begins and ends on one thread.
 * Only what the compiler took is put back, so a handler that another thread of the program sets meanwhile stays. A
 * driver that took SIGFPE keeps it for the threads that it started. */
void os_signals_note(void);
void os_signals_restore(void);

#endif

/* The program's signal handlers, which a driver's compiler replaces with its own when it starts or builds. */
#ifndef FERRY_OS_SIGNALS_H
#define FERRY_OS_SIGNALS_H

/* Put round a driver call that may start a compiler. Pairs may overlap, on any threads: the handlers are noted when
 * the first begins and put back when the last ends. A handler that the program sets in between is kept. */
void os_signals_note(void);
void os_signals_restore(void);

#endif

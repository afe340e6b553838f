package ferry

// #include <ferry.h>
// #include <signal.h>
//
// /* A CPU driver takes SIGFPE as it starts, so that a kernel may divide by zero as on a GPU. Ferry undoes that for a
//  * program that has a handler, and every Go program has one. But Go tests its divisors, and has no need of it. */
// static void start_drivers(void)
// {
// #ifndef _WIN32
//     struct sigaction before, after;
//     sigaction(SIGFPE, &(struct sigaction){.sa_handler = SIG_DFL}, &before);
//     size_t count;
//     ferry_list_devices_at(FERRY_NOWHERE, &count);
//     sigaction(SIGFPE, NULL, &after);
//     after.sa_flags |= SA_ONSTACK; /* Go requires it of every handler */
//     sigaction(SIGFPE, after.sa_handler == SIG_DFL ? &before : &after, NULL);
// #endif
// }
import "C"

import "sync"

var driversStarted sync.Once

// startDrivers leaves a failure for the call that follows to report.
func startDrivers() {
	driversStarted.Do(func() { C.start_drivers() })
}

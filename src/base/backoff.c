#include "base/backoff.h"

#include "os/clock.h"
#include "os/thread.h"

/* A sleeping thread wakes about 60 us late, which is negligible only in a wait of a millisecond or more. With few
 * processors the spin is shorter, because it takes a processor from the thread that it waits for. */
static double spin_seconds(void)
{
    static atomic_uint processors;
    if (processors == 0)
        processors = os_processor_count();
    return processors >= 4 ? 1e-3 : 30e-6;
}

static bool spin_at(backoff *waiting, double now)
{
    if (waiting->start == 0)
        waiting->start = now;
    const double waited = now - waiting->start;
    if (now >= waiting->deadline || waited > spin_seconds())
        return false;
    const double before_yielding = 50e-6;
    if (waited > before_yielding)
        os_yield();
    else
        os_relax();
    return true;
}

bool backoff_spin(backoff *waiting)
{
    return spin_at(waiting, os_now());
}

bool backoff_pause(backoff *waiting)
{
    const double now = os_now();
    if (spin_at(waiting, now))
        return true;
    if (now >= waiting->deadline)
        return false;

    /* Sleeps grow with the wait, so that oversleeping costs only a small fraction of it. */
    const double longest_sleep = 2e-3;
    double duration = (now - waiting->start) / 256;
    duration = duration < longest_sleep ? duration : longest_sleep;
    os_sleep(duration < waiting->deadline - now ? duration : waiting->deadline - now);
    return true;
}

#include "base/patience.h"

#include "os/clock.h"
#include "os/thread.h"

/* A sleeper wakes about 60 us late, which is noise only in a wait of a millisecond or more. With few processors, a
 * spin takes one from the thread that it waits for. */
static double spin_seconds(void)
{
    static atomic_uint processors;
    if (processors == 0)
        processors = os_processor_count();
    return processors >= 4 ? 1e-3 : 30e-6;
}

static bool spin_at(patience *waiting, double now)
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

bool patience_spin(patience *waiting)
{
    return spin_at(waiting, os_now());
}

bool patience_pause(patience *waiting)
{
    const double now = os_now();
    if (spin_at(waiting, now))
        return true;
    if (now >= waiting->deadline)
        return false;

    /* Naps grow with the wait, so that oversleeping costs a small fraction of it. */
    const double longest_nap = 2e-3;
    double nap = (now - waiting->start) / 256;
    nap = nap < longest_nap ? nap : longest_nap;
    os_sleep(nap < waiting->deadline - now ? nap : waiting->deadline - now);
    return true;
}

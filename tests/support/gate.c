#include "support/gate.h"

#include "os/clock.h"
#include "support/testing.h"

/* Gives up in the end, so that a test which fails does not also hang. */
static bool await_flag(const atomic_bool *flag)
{
    const double deadline = os_now() + 120;
    while (!*flag && os_now() < deadline)
        os_sleep(100e-6);
    return *flag;
}

static ferry_status stand_at_gate(void *user)
{
    gate *barrier = user;
    barrier->reached = true;
    return await_flag(&barrier->open) ? FERRY_OK : ferry_set_error(FERRY_ERR_USER, "the gate was never opened");
}

void gate_hold(gate *barrier, ferry_stream *held)
{
    assert_ok(ferry_call(held, stand_at_gate, barrier));
    assert_true(await_flag(&barrier->reached));
}

void gate_open(gate *barrier)
{
    barrier->open = true;
}

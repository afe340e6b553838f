#include <ferry/flags.h>

#define PAYLOAD 64

/* Each round: the host writes a payload, then its flag; this checks all of it, and answers in the same way. */
kernel void answer(global const uint *ping, global uint *pong, global const uint *request, global uint *reply, uint rounds,
                   global uint *stale)
{
    for (uint round = 1; round <= rounds; round++) {
        if (!ferry_flag_wait(ping, round, PATIENCE))
            return;
        for (uint i = 0; i < PAYLOAD; i++) {
            *stale += request[i] != round + i;
            reply[i] = 2 * round + i;
        }
        ferry_flag_set(pong, round);
    }
}

kernel void give_up(global const uint *flag, global uint *saw_it)
{
    *saw_it = ferry_flag_wait(flag, 1, 1000);
}

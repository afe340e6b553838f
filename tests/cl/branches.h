/* Barriers under conditions that all threads agree on, among branches that they do not. The threads exchange nothing,
 * so the host gets the right answers by running the same text for each in turn. `all` is the same in every thread. */

/* An early return, and then a branch of the thread's own straight into the join. */
CASE(return_before_a_barrier)
{
    if (all & 1) {
        if (all & 2)
            return;
        WAIT;
        if (all & 4) {
            if (thread & 1)
                out[0] += thread;
        }
    }
    out[1] = thread;
}

CASE(branch_without_a_barrier)
{
    if (all & 4) {
        if (all & 2)
            WAIT;
    } else {
        if (thread == 0)
            out[0] += 5;
        if (thread < 3)
            out[1] += thread + 1;
    }
    if (thread & 2)
        out[0] += 7;
    WAIT;
    out[1] += 100;
}

CASE(return_in_a_branch_without_a_barrier)
{
    if (all & 1) {
        if (all % 5 == 0)
            return;
    } else if (thread & 2) {
        out[0] += thread;
    }
    WAIT;
    out[1] += thread;
}

CASE(some_threads_return_after_the_last_barrier)
{
    if (all & 1) {
        WAIT;
        if (thread > 5)
            return;
        if (thread & 1)
            out[0] += thread;
    }
    if (thread & 2)
        out[1] += 3;
    out[0] += 50;
}

CASE(jumps_out_of_loops)
{
    for (unsigned i = 0; i < all % 4; i++) {
        unsigned k = 0;
        do {
            if ((all + k) % 5 == 1)
                continue;
            WAIT;
            for (unsigned own = 0; own < thread; own++) {
                if (own == 1)
                    continue;
                if (own == 4)
                    break;
                out[0] += own + 1;
            }
            if ((all + i) % 7 == 3)
                return;
            if (all + k == 9)
                break;
        } while (++k < 3);
        if (thread & 1)
            out[1] += k + 1;
    }
    out[1] += 1000;
}

CASE(cases_of_a_switch)
{
    for (unsigned i = 0; i < 2; i++) {
        switch ((all + i) % 4) {
        case 0:
            WAIT;
            if (thread & 1)
                out[0] += 1;
            /* falls through */
        case 1:
            if (thread & 2)
                out[0] += 10;
            break;
        case 2:
            WAIT;
            if (thread & 4)
                out[0] += 100;
            continue;
        default:
            if (all & 8)
                return;
        }
        out[1] += thread + i;
    }
}

static unsigned with_early_results(unsigned all, unsigned thread)
{
    if (all & 1)
        return thread + 1;
    WAIT;
    if (all & 2) {
        WAIT;
        if (thread & 1)
            return thread * 3;
    }
    return thread & 2 ? 40 : 50;
}

CASE(results_of_a_function)
{
    if (all % 3 == 0)
        out[0] = with_early_results(all, thread);
    else if (all % 3 == 1)
        out[1] = with_early_results(all + 1, thread);
    if (thread & 4)
        out[1] += 1000;
}

/* Every thread starts the loop, and each leaves it after a count of its own. */
CASE(counter_of_a_loop)
{
    unsigned steps = 0;
    unsigned value = all + thread + 2;
    do {
        value = value & 1 ? 3 * value + 1 : value / 2;
        steps++;
    } while (value != 1);
    WAIT;
    out[0] = steps;
}

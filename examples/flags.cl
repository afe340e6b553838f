#include <ferry/flags.h>

typedef struct {
    uint asked, padding[31];
    uint answered, more_padding[31];
    uint number;
} mailbox;

/* Squares numbers for as long as they keep coming, with no launch for each. */
kernel void serve(global mailbox *box, uint requests, ulong max_polls)
{
    for (uint request = 1; request <= requests && ferry_flag_wait(&box->asked, request, max_polls); request++) {
        box->number *= box->number;
        ferry_flag_set(&box->answered, request);
    }
}

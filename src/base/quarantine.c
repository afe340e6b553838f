#include "base/quarantine.h"

#include <stdatomic.h>
#include <stdlib.h>

void quarantine_handle(void *handle)
{
    static void *_Atomic ring[QUARANTINED_HANDLES];
    static atomic_uint count;
    free(atomic_exchange(&ring[count++ % QUARANTINED_HANDLES], handle));
}

#include "base/origin.h"

static _Thread_local call_origin current;

call_origin origin_now(void)
{
    return current;
}

call_origin origin_enter(origin_kind kind, const char *call)
{
    const call_origin outer = current;
    current = (call_origin){kind > outer.kind ? kind : outer.kind, outer.call ? outer.call : call};
    return outer;
}

void origin_leave(call_origin outer)
{
    current = outer;
}

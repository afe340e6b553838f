#include "observe/traffic.h"

#include "base/numbers.h"
#include "observe/sampling.h"

#include <string.h>

/* Puts `latest` first in its set, and returns the entry that it replaces, which may be for another array. */
static last_transfer replace(traffic *history, last_transfer latest)
{
    last_transfer *set = history->recent[sampling_mix(0, (uintptr_t)latest.data.address) % COUNT_OF(history->recent)];
    size_t way = 0;
    while (way + 1 < COUNT_OF(history->recent[0]) && set[way].data.address != latest.data.address)
        way++;
    const last_transfer earlier = set[way];
    memmove(set + 1, set, way * sizeof *set);
    set[0] = latest;
    return earlier;
}

traffic_kind traffic_classify(traffic *history, const observation *seen, double *wasted)
{
    const host_data *now = &seen->host;
    const last_transfer earlier = replace(history, (last_transfer){*now, seen->kind, observation_seconds(seen)});
    if (seen->kind == OBSERVED_DOWNLOAD || earlier.data.address != now->address || earlier.data.bytes != now->bytes)
        return TRAFFIC_NEEDED;

    const bool looks_the_same = now->fingerprint != 0 && now->fingerprint == earlier.data.fingerprint;
    *wasted = observation_seconds(seen);
    if (earlier.by == seen->kind)
        return looks_the_same ? TRAFFIC_REPEATED : TRAFFIC_NEEDED;
    if (earlier.by != OBSERVED_DOWNLOAD || seen->kind != OBSERVED_UPLOAD)
        return TRAFFIC_NEEDED;

    /* If the host could have read the data in between, the download may have been needed. */
    const bool host_could_not_read = earlier.data.epoch == now->epoch;
    *wasted += host_could_not_read ? earlier.seconds : 0;
    return host_could_not_read || looks_the_same ? TRAFFIC_ROUND_TRIP : TRAFFIC_NEEDED;
}

#include "check/zones.h"

#include "base/numbers.h"
#include "driver/copy.h"

#include <stdio.h>

/* Both zones are the two rows of one copy, unless they are farther apart than a driver's pitch may be. */
ferry_status zones_copy(cl_command_queue queue, const driver_buffer *guarded, size_t data_bytes, char *zones,
                        bool to_device)
{
    const size_t apart = ZONE_BYTES + data_bytes;
    const extent shape = {ZONE_BYTES, apart < GIB ? 2 : 1, 1};
    ferry_status status = FERRY_OK;
    for (size_t row = 0; row < 2 && status == FERRY_OK; row += shape.rows) {
        const view zone = {
            .buffer = guarded->parent, .offset = GUARD_BYTES - ZONE_BYTES + row * apart, .pitch = {apart, 2 * apart}};
        const view host = packed_view(zones + row * ZONE_BYTES, shape);
        status = enqueue_copy(queue, to_device ? zone : host, to_device ? host : zone, shape, NULL);
    }
    return status;
}

/* The byte that is nearest the data says most. */
overrun_words zones_find_overrun(const char *zones)
{
    overrun_words found = {""};
    for (size_t distance = 1; distance <= ZONE_BYTES && !found.words[0]; distance++) {
        if ((unsigned char)zones[ZONE_BYTES - distance] != ZONE_BYTE)
            snprintf(found.words, sizeof found.words, "%zu bytes before the start", distance);
    }
    for (size_t distance = 0; distance < ZONE_BYTES && !found.words[0]; distance++) {
        if ((unsigned char)zones[ZONE_BYTES + distance] != ZONE_BYTE)
            snprintf(found.words, sizeof found.words, "%zu bytes past the end", distance);
    }
    return found;
}

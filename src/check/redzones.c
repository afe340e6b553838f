#include "check/redzones.h"

#include "base/numbers.h"
#include "driver/copy.h"

#include <stdio.h>

/* Both zones are the two rows of one copy, unless they are farther apart than a driver's pitch may be. */
ferry_status redzones_copy(cl_command_queue queue, const driver_buffer *guarded, size_t data_bytes, char *redzones,
                           bool to_device)
{
    const size_t apart = REDZONE_BYTES + data_bytes;
    const extent shape = {REDZONE_BYTES, apart < GIB ? 2 : 1, 1};
    ferry_status status = FERRY_OK;
    for (size_t row = 0; row < 2 && status == FERRY_OK; row += shape.rows) {
        const view zone = {.buffer = guarded->parent,
                           .offset = GUARD_BYTES - REDZONE_BYTES + row * apart,
                           .pitch = {apart, 2 * apart}};
        const view host = packed_view(redzones + row * REDZONE_BYTES, shape);
        status = enqueue_copy(queue, to_device ? zone : host, to_device ? host : zone, shape, NULL);
    }
    return status;
}

/* Reports the changed byte that is nearest to the data, which says most about the mistake. */
overrun_words redzones_find_overrun(const char *redzones)
{
    overrun_words found = {""};
    for (size_t distance = 1; distance <= REDZONE_BYTES && !found.text[0]; distance++) {
        if ((unsigned char)redzones[REDZONE_BYTES - distance] != REDZONE_PATTERN)
            snprintf(found.text, sizeof found.text, "%zu bytes before the start", distance);
    }
    for (size_t distance = 0; distance < REDZONE_BYTES && !found.text[0]; distance++) {
        if ((unsigned char)redzones[REDZONE_BYTES + distance] != REDZONE_PATTERN)
            snprintf(found.text, sizeof found.text, "%zu bytes past the end", distance);
    }
    return found;
}

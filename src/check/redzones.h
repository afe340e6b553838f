/* Red zones: the parts of a buffer's two guards, next to its data, that are filled with a pattern to detect
 * overruns. */
#ifndef FERRY_CHECK_REDZONES_H
#define FERRY_CHECK_REDZONES_H

#include "driver/buffer.h"

enum {
    REDZONE_BYTES = 512, /* of each guard, next to the data */
    BOTH_REDZONES_BYTES = 2 * REDZONE_BYTES,
    REDZONE_PATTERN = 0xA5
};

/* Queues a copy between `redzones` and the two round the first `data_bytes` of the buffer. */
ferry_status redzones_copy(cl_command_queue queue, const driver_buffer *guarded, size_t data_bytes, char *redzones,
                           bool to_device);

/* Such as "4 bytes past the end"; empty if the pattern is intact. */
typedef struct {
    char text[48];
} overrun_words;

overrun_words redzones_find_overrun(const char *redzones);

#endif

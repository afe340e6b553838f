/* The parts of a guarded buffer's two guards that are painted and compared. */
#ifndef FERRY_CHECK_ZONES_H
#define FERRY_CHECK_ZONES_H

#include "driver/buffer.h"

enum {
    ZONE_BYTES = 512, /* of each guard, next to the data */
    ZONES_BYTES = 2 * ZONE_BYTES,
    ZONE_BYTE = 0xA5
};

/* Queues a copy between `zones` and the two round the first `data_bytes` of the buffer. */
ferry_status zones_copy(cl_command_queue queue, const driver_buffer *guarded, size_t data_bytes, char *zones,
                        bool to_device);

/* Such as "4 bytes past the end"; empty if the paint is whole. */
typedef struct {
    char words[48];
} overrun_words;

overrun_words zones_find_overrun(const char *zones);

#endif

/* Copies with an image at one end or both. */
#ifndef FERRY_TRANSFER_PIXELS_H
#define FERRY_TRANSFER_PIXELS_H

#include "transfer/copy_record.h"

/* In a 2D or 3D image, the range's offset and the pitches are those of its rows laid one after another. */
typedef struct {
    copy_end place;
    bool is_image;
} pixel_end;

/* pixel_route.c: queues a copy that was checked, is not empty, and has a 2D or 3D image at an end. */
ferry_status pixels_queue(ferry_site site, ferry_stream *stream, const pixel_end *to, const pixel_end *from,
                          extent shape, size_t pixel_bytes);

/* pixel_copy.c: ferry_copy, on a stream that was checked. */
ferry_status pixels_copy_whole(ferry_site site, ferry_stream *stream, void *to, const void *from, size_t bytes);

#endif

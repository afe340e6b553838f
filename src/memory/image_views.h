/* The driver's 1D images over a buffer. The buffer owns them, since it knows when queued work is done with them. */
#ifndef FERRY_MEMORY_IMAGE_VIEWS_H
#define FERRY_MEMORY_IMAGE_VIEWS_H

#include "driver/image.h"
#include "memory/allocation.h"

/* A view of this shape, which lasts as long as both the buffer and `user` do. */
ferry_status views_take(pool_buffer *viewed, const ferry_image_info *shape, allocation_reference user,
                        image_handles *handles);

/* No queued work uses the buffer. */
void views_destroy(pool_buffer *viewed);

#endif

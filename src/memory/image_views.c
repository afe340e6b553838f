/* The driver's 1D images over a buffer. The buffer owns them, since it knows when queued work is done with them. */
#include "memory/pool_buffer.h"

#include "device/device.h"

#include <stdlib.h>

struct image_view {
    struct image_view *next;
    ferry_image_info shape;
    allocation_reference user;
    image_handles handles;
};

static os_mutex lock = OS_MUTEX_INIT;

static void remove_view(struct image_view **place)
{
    struct image_view *removed = *place;
    *place = removed->next;
    buffer_release(removed->handles.image);
    buffer_release(removed->handles.shadow);
    free(removed);
}

/* Finds a view of this shape whose image was freed, and drops the other such views that no command may need. */
static struct image_view *reuse_or_prune(pool_buffer *viewed, const ferry_image_info *shape)
{
    for (struct image_view *found = viewed->views; found; found = found->next) {
        if (allocation_was_freed(found->user) && image_shapes_match(&found->shape, shape))
            return found;
    }
    for (struct image_view **place = &viewed->views; *place;) {
        stream_point pending;
        if (allocation_was_freed((*place)->user) && !resource_find_pending(&viewed->storage.resource, NULL, &pending))
            remove_view(place);
        else
            place = &(*place)->next;
    }
    return NULL;
}

static struct image_view *add_view(pool_buffer *viewed, const ferry_image_info *shape)
{
    struct image_view *added = calloc_or_error(sizeof *added);
    if (!added)
        return NULL;

    *added = (struct image_view){.next = viewed->views, .shape = *shape};
    if (image_create_over(&shape->device->driver, shape, &viewed->storage.buffer, &added->handles) != FERRY_OK) {
        free(added);
        return NULL;
    }
    viewed->views = added;
    return added;
}

ferry_status views_take(pool_buffer *viewed, const ferry_image_info *shape, allocation_reference user,
                        image_handles *handles)
{
    os_lock(&lock);
    struct image_view *found = reuse_or_prune(viewed, shape);
    if (!found)
        found = add_view(viewed, shape);
    if (found) {
        found->user = user;
        *handles = found->handles;
    }
    os_unlock(&lock);
    return found ? FERRY_OK : ferry_last_status();
}

void views_destroy(pool_buffer *viewed)
{
    while (viewed->views)
        remove_view(&viewed->views);
}

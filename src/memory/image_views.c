#include "memory/image_views.h"

#include "device/device.h"
#include "driver/codes.h"
#include "memory/image_format.h"

#include <stdlib.h>

struct image_view {
    struct image_view *next;
    ferry_image_info shape;
    allocation_life user;
    image_handles handles;
};

static os_mutex lock = OS_MUTEX_INIT;

static void remove_view(struct image_view **place)
{
    struct image_view *removed = *place;
    *place = removed->next;
    if (removed->handles.image)
        cl.ReleaseMemObject(removed->handles.image);
    if (removed->handles.shadow)
        cl.ReleaseMemObject(removed->handles.shadow);
    free(removed);
}

/* Finds a view of this shape whose image was freed, and drops the other such views that no command may need. */
static struct image_view *reuse_or_prune(block *viewed, const ferry_image_info *shape)
{
    for (struct image_view *view = viewed->views; view; view = view->next) {
        if (life_has_ended(view->user) && image_shapes_match(&view->shape, shape))
            return view;
    }
    for (struct image_view **place = &viewed->views; *place;) {
        stream_point pending;
        if (life_has_ended((*place)->user) && !resource_find_pending(&viewed->resource, NULL, &pending))
            remove_view(place);
        else
            place = &(*place)->next;
    }
    return NULL;
}

static struct image_view *add_view(block *viewed, const ferry_image_info *shape)
{
    struct image_view *added = malloc(sizeof *added);
    if (!added) {
        error_out_of_host_memory();
        return NULL;
    }
    cl_int code = CL_SUCCESS;
    *added = (struct image_view){.next = viewed->views, .shape = *shape};
    image_handles *made = &added->handles;
    if (viewed->guarded)
        made->shadow = cl.CreateBuffer(shape->device->context, CL_MEM_READ_WRITE, shape->bytes, NULL, &code);
    if (code == CL_SUCCESS)
        made->image = image_shape_create(shape, made->shadow ? made->shadow : viewed->buffer, &code);
    if (driver_check(code, "make the image") != FERRY_OK) {
        remove_view(&added);
        return NULL;
    }
    viewed->views = added;
    return added;
}

ferry_status views_take(block *viewed, const ferry_image_info *shape, allocation_life user, image_handles *handles)
{
    os_lock(&lock);
    struct image_view *view = reuse_or_prune(viewed, shape);
    if (!view)
        view = add_view(viewed, shape);
    if (view) {
        view->user = user;
        *handles = view->handles;
    }
    os_unlock(&lock);
    return view ? FERRY_OK : ferry_last_status();
}

void views_destroy(block *viewed)
{
    while (viewed->views)
        remove_view(&viewed->views);
}

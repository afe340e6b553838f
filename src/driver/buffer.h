/* Memory from the driver. */
#ifndef FERRY_DRIVER_BUFFER_H
#define FERRY_DRIVER_BUFFER_H

#include "driver/loader.h"

#include <stdatomic.h>

typedef struct driver_context driver_context;

/* A guarded buffer has this much before it and after it. */
#define GUARD_BYTES ((size_t)4096)

typedef enum {
    BUFFER_NONE,
    BUFFER_DEVICE,
    BUFFER_GUARDED,    /* the same, as a sub-buffer between two guards */
    BUFFER_PAGES,      /* ordinary host memory */
    BUFFER_PINNED,     /* host memory that the copy engine reaches */
    BUFFER_MAPPED,     /* host memory that kernels reach, on a device that `has_zero_copy` */
    BUFFER_WRITE_ONLY, /* the same, where the host only writes */
    BUFFER_FOREIGN     /* the application's */
} buffer_kind;

/* Zero is no memory. */
typedef struct {
    cl_mem handle; /* NULL if kernels cannot reach it */
    cl_mem parent; /* of a sub-buffer, which starts at `origin` in it */
    size_t origin;
    char *host; /* NULL if the host cannot reach it */
    size_t bytes;
    _Atomic uintptr_t address; /* see addresses.h; 0 while it is not known */
    uint64_t serial;           /* unlike the handle, never another buffer's; 0 if Ferry did not make it */
    buffer_kind kind;
    bool copies_take_parent;  /* see the quirk crashes_on_boxes_in_sub_buffers */
    bool kernels_cannot_read; /* by the flags of a foreign buffer, like the next */
    bool kernels_cannot_write;

    /* What has to be undone. */
    cl_mem mapping; /* the buffer that is mapped at `host` */
    void *svm;
    size_t *place; /* of `svm` in the context's list of what is reachable, if it is there */
} driver_buffer;

/* The memory is there when this returns. On failure `made` is zero. */
ferry_status buffer_create(driver_context *context, buffer_kind kind, size_t bytes, driver_buffer *made);
/* What to add to the flags of new device memory, so that a lack of room is an error at its creation. */
cl_mem_flags buffer_allocation_flags(const driver_context *context);
/* A plain buffer of device memory, with those flags. */
cl_mem buffer_create_handle(const driver_context *context, size_t bytes, cl_int *code);
/* For the handle of a new buffer or image, whose creation ended in `code`: makes sure that its memory is there. */
ferry_status buffer_commit(const driver_context *context, cl_mem handle, cl_int code);
/* No command uses it. */
void buffer_destroy(driver_context *context, const driver_buffer *unused);

/* Brings a buffer of a shared context to the queue's device, without its contents. Makes it if `*handle` is NULL. */
ferry_status buffer_recall(const driver_context *context, cl_command_queue queue, size_t bytes, cl_mem *handle);
/* For a handle that stands alone. Accepts NULL. */
void buffer_release(cl_mem handle);

#endif

/* The internals of the strict driver. It keeps its own objects, queues and memory, so that it can delay and reorder
 * commands and check their use, and passes only builds and kernels on to pocl (backend.c). One lock guards all of it,
 * and every function below needs that lock. */
#ifndef FERRY_TESTS_ICD_DRIVER_H
#define FERRY_TESTS_ICD_DRIVER_H

#include "base/list.h"
#include "base/numbers.h"
#include "driver/opencl_headers.h"
#include "icd/control.h"
#include "icd/driver/models.h"

#include <CL/cl_icd.h>
#include <pthread.h>

/* NOLINTBEGIN(bugprone-reserved-identifier): OpenCL's headers name these structs and leave them to the driver. */

enum {
    MOST_PLATFORMS = 8,
    MOST_DEVICES = 8
};

struct _cl_device_id {
    const cl_icd_dispatch *dispatch;
    cl_platform_id platform;
    const model *model;
    unsigned position;
    size_t allocated;
};

struct _cl_platform_id {
    const cl_icd_dispatch *dispatch;
    bool broken;
    unsigned device_count;
    struct _cl_device_id devices[MOST_DEVICES];
};

typedef enum {
    CONTEXT,
    QUEUE,
    BUFFER,
    PROGRAM,
    KERNEL,
    EVENT,
    SAMPLER,
    OBJECT_KINDS
} object_kind;

/* The start of each counted object. Its memory is reused late and never freed, so a stale handle can be recognised. */
typedef struct object object;
struct object {
    const cl_icd_dispatch *dispatch;
    object_kind kind;
    uint64_t serial;
    unsigned references; /* the program's */
    unsigned holds;      /* the driver's own */
    void (*destroy)(object *self);
    cl_context context;
    list_link link;
};

typedef struct {
    cl_uint count;
    cl_device_id ids[MOST_DEVICES];
} device_list;

struct _cl_context {
    object base;
    device_list devices;
    cl_device_id device; /* the first, whose limits and memory stand for all */
    bool lost;
};

/* A queue's commands are numbered from 1. This outlives the queue. */
typedef struct {
    uint64_t synchronised; /* the host has waited for all up to this one */
    list_link link;
} timeline;

typedef struct {
    timeline *line;
    uint64_t number;
} timeline_point;

/* The latest commands of other queues that a command follows. */
typedef struct {
    timeline_point *moments;
    size_t count;
} dependencies;

struct _cl_command_queue {
    object base;
    cl_device_id device;
    cl_command_queue_properties properties;
    timeline *line;
    dependencies follows;
    list commands; /* the unfinished ones */
    uint64_t enqueued, flushed, wanted;
    list_link busy_link;
};

typedef struct {
    cl_mem_object_type type; /* 0 in a buffer */
    cl_image_format format;
    size_t pixel_bytes;
    size_t size[3];
} image_shape;

struct _cl_mem {
    object base;
    cl_mem_flags flags;
    size_t bytes;
    image_shape shape;
    cl_mem root; /* itself, unless it is a sub-buffer or a 1D image */
    size_t origin;
    cl_mem backing; /* pocl's, over the same storage */

    /* Of a root. */
    char *storage; /* NULL until its first use */
    char *host;    /* where maps show it */
    list mappings;
    list uses;
    list_link pinned_link;
};

struct _cl_program {
    object base;
    char *source;
    char *options;
    const char *log;
    bool from_binary;
    device_list devices;
    device_list built_for;
    cl_build_status status;
    cl_program backing;
};

typedef struct {
    cl_mem buffer;
    bool writes;
} buffer_use;

/* A command is its own event. */
struct _cl_event {
    object base;
    cl_command_queue queue;
    cl_command_type type;
    const char *call;
    timeline_point at;
    dependencies follows;
    cl_int status;
    cl_ulong queued_at, started_at, ended_at, due_at;
    list_link queue_link;

    cl_event *awaited;
    size_t awaited_count;
    buffer_use *uses;
    size_t use_count;
    const char *host; /* the program's memory that it reads or writes */
    size_t host_bytes;

    cl_int (*run)(void *work); /* without the lock */
    void (*discard)(void *work);
    void *work;
};

/* NOLINTEND(bugprone-reserved-identifier) */

/* control.c */
extern pthread_mutex_t driver_lock;
extern strict_faults faults;
extern strict_counts counts;
bool lock_driver(void);
void unlock_driver(const bool *held);
#define LOCK_UNTIL_RETURN const bool held __attribute__((cleanup(unlock_driver), unused)) = lock_driver()
/* Counts a call, and says whether it is to fail. */
bool call_fails(const char *call);
/* Reports undefined or invalid use, and returns `code`. */
cl_int report(cl_int code, const char *call, const char *format, ...) __attribute__((format(printf, 3, 4)));

/* objects.c. Running out of host memory aborts. */
void *allocate_zeroed(size_t bytes);
void *duplicate(const void *from, size_t bytes);
void *object_create(object_kind kind, size_t bytes, cl_context context, void (*destroy)(object *self));
void object_hold(object *held);
void object_drop(object *held);
/* Reports a handle that is released or of another kind. */
cl_int object_check(const char *call, const void *handle, object_kind kind);
/* Whether the bytes at `handle`, which need not be aligned, are the address of a live object of this kind. */
bool object_is_alive(const void *handle, object_kind kind);
/* What most calls do first: object_check, then call_fails. */
cl_int call_begin(const char *call, const void *handle, object_kind kind);
cl_int object_retain(const char *call, void *handle, object_kind kind);
cl_int object_release(const char *call, void *handle, object_kind kind);
void objects_count(strict_counts *into);
void contexts_lose(void);
/* The end of a call that returns a handle. */
void *deliver(void *handle, cl_int code, cl_int *code_out);

/* Where a clGet...Info call wants its answer. */
typedef struct {
    size_t room;
    void *value;
    size_t *bytes;
} info_request;
info_request info_request_of(size_t room, void *value, size_t *bytes);
cl_int answer(info_request asked, const void *value, size_t bytes);
cl_int answer_text(info_request asked, const char *words);
#define ANSWER(asked, type, ...) answer(asked, (const void *)(type[]){__VA_ARGS__}, sizeof((type[]){__VA_ARGS__}))

/* dispatch.c, and the part of the table that each file fills. */
extern cl_icd_dispatch dispatch;
void platform_add_calls(void);
void device_add_calls(void);
void queue_add_calls(void);
void event_add_calls(void);
void buffer_add_calls(void);
void copy_add_calls(void);
void image_add_calls(void);
void map_add_calls(void);
void program_add_calls(void);
void kernel_add_calls(void);

/* platform.c */
cl_int platform_list(cl_uint room, cl_platform_id *listed, cl_uint *count);
const char *driver_version(void);

/* device.c */
device_list devices_from(cl_uint count, const cl_device_id *ids);
bool devices_include(const device_list *devices, cl_uint count, const cl_device_id *ids);

/* buffer.c */
/* Over the start of `parent`, or with NULL over storage of its own. */
cl_mem buffer_create_over(cl_context context, cl_mem parent, cl_mem_flags flags, size_t bytes);
/* object_check, which also reports an image. */
cl_int buffer_check(const char *call, cl_mem buffer);
/* Allocates the storage if it has none. */
cl_int buffer_commit(cl_mem buffer);
char *buffer_storage(cl_mem buffer);
bool is_pinned(const void *host, size_t bytes);

/* map.c */
void maps_check_use(const char *call, buffer_use use);
void maps_discard(cl_mem buffer);

/* copy.c: cl_amd_copy_buffer_p2p */
cl_int copy_between_peers(cl_command_queue queue, cl_mem from, cl_mem to, size_t from_offset, size_t to_offset,
                          size_t bytes, cl_uint awaited_count, const cl_event *awaited, cl_event *event);

/* command.c */
typedef struct {
    const char *call;
    cl_command_type type;
    cl_command_queue queue;
    bool blocking;
    cl_uint awaited_count;
    const cl_event *awaited;
    cl_event *event;

    const buffer_use *uses;
    size_t use_count;
    bool reaches_peer; /* a buffer may be another context's */
    const char *host;
    size_t host_bytes;

    cl_int (*run)(void *work);
    void (*discard)(void *work); /* free if NULL */
    void *work;
} request;
/* Takes the work, also when it fails. */
cl_int command_enqueue(const request *wanted);
void command_finish(cl_event command, cl_int status);

/* engine.c */
cl_ulong engine_now(void);
void engine_add(cl_event command);
void engine_flush(cl_command_queue queue);
/* The host wants this command's result, so it is held back no longer. */
void engine_want(cl_event command);
/* Flushes, and gives up the lock until the command has ended. Returns its status. */
cl_int engine_wait(cl_event command);
/* The call that queued an unfinished command on this host memory, or NULL. */
const char *engine_find_user(const char *host, size_t bytes);

/* order.c */
timeline *timeline_create(void);
/* Notes what a new command follows, and reports the commands that it races with. */
void order_add(cl_event command);
/* The host has waited for this point, which follows `earlier`. */
void order_synchronise(timeline_point at, dependencies earlier);
void order_forget(cl_mem buffer);

#endif

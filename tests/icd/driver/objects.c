/* Counted objects, and the answers to queries. */
#include "icd/driver/driver.h"

#include <stdlib.h>
#include <string.h>

enum {
    QUARANTINE = 1024 /* the dead objects of a kind that wait before one's memory is used again */
};

static struct {
    const char *name;
    cl_int invalid;
    list alive;
    list dead;
    size_t dead_count;
} kinds[OBJECT_KINDS] = {
    [CONTEXT] = {.name = "context", .invalid = CL_INVALID_CONTEXT},
    [QUEUE] = {.name = "queue", .invalid = CL_INVALID_COMMAND_QUEUE},
    [BUFFER] = {.name = "buffer", .invalid = CL_INVALID_MEM_OBJECT},
    [PROGRAM] = {.name = "program", .invalid = CL_INVALID_PROGRAM},
    [KERNEL] = {.name = "kernel", .invalid = CL_INVALID_KERNEL},
    [EVENT] = {.name = "event", .invalid = CL_INVALID_EVENT},
    [SAMPLER] = {.name = "sampler", .invalid = CL_INVALID_SAMPLER},
};

void *allocate_zeroed(size_t bytes)
{
    void *memory = calloc(larger(bytes, 1), 1);
    if (!memory)
        abort();
    return memory;
}

void *duplicate(const void *from, size_t bytes)
{
    void *copy = allocate_zeroed(bytes);
    return bytes > 0 ? memcpy(copy, from, bytes) : copy;
}

void *object_create(object_kind kind, size_t bytes, cl_context context, void (*destroy)(object *self))
{
    static uint64_t serial;
    object *made = NULL;
    if (kinds[kind].dead_count > QUARANTINE) {
        made = memset(CONTAINER_OF(list_take_first(&kinds[kind].dead), object, link), 0, bytes);
        kinds[kind].dead_count--;
    } else {
        made = allocate_zeroed(bytes);
    }
    *made = (object){&dispatch, kind, ++serial, .references = 1, .destroy = destroy, .context = context};
    if (context)
        object_hold(&context->base);
    list_append(&kinds[kind].alive, &made->link);
    return made;
}

static void destroy_if_unused(object *unused)
{
    if (unused->references > 0 || unused->holds > 0)
        return;
    if (unused->destroy)
        unused->destroy(unused);
    list_remove(&kinds[unused->kind].alive, &unused->link);
    list_append(&kinds[unused->kind].dead, &unused->link);
    kinds[unused->kind].dead_count++;
    if (unused->context)
        object_drop(&unused->context->base);
}

void object_hold(object *held)
{
    held->holds++;
}

void object_drop(object *held)
{
    held->holds--;
    destroy_if_unused(held);
}

cl_int object_check(const char *call, const void *handle, object_kind kind)
{
    const object *given = handle;
    if (!given || given->dispatch != &dispatch || given->kind != kind)
        return report(kinds[kind].invalid, call, "the handle is no %s", kinds[kind].name);
    if (given->references == 0)
        return report(kinds[kind].invalid, call, "the %s was released", kinds[kind].name);
    return CL_SUCCESS;
}

bool object_is_alive(const void *handle, object_kind kind)
{
    for (list_link *link = kinds[kind].alive.first; link; link = link->next) {
        const void *alive = CONTAINER_OF(link, object, link);
        if (memcmp(handle, (const void *)&alive, sizeof alive) == 0)
            return true;
    }
    return false;
}

cl_int call_begin(const char *call, const void *handle, object_kind kind)
{
    const cl_int code = object_check(call, handle, kind);
    return code == CL_SUCCESS && call_fails(call) ? CL_OUT_OF_RESOURCES : code;
}

cl_int object_retain(const char *call, void *handle, object_kind kind)
{
    LOCK_UNTIL_RETURN;
    const cl_int code = call_begin(call, handle, kind);
    if (code == CL_SUCCESS)
        ((object *)handle)->references++;
    return code;
}

cl_int object_release(const char *call, void *handle, object_kind kind)
{
    LOCK_UNTIL_RETURN;
    const cl_int code = object_check(call, handle, kind);
    if (code != CL_SUCCESS)
        return code;
    if (kind == QUEUE)
        engine_flush(handle);
    ((object *)handle)->references--;
    destroy_if_unused(handle);
    return CL_SUCCESS;
}

void objects_count(strict_counts *into)
{
    size_t *const of_kind[OBJECT_KINDS] = {&into->contexts, &into->queues, &into->buffers, &into->programs,
                                           &into->kernels,  &into->events, &into->samplers};
    for (size_t kind = 0; kind < OBJECT_KINDS; kind++) {
        for (list_link *link = kinds[kind].alive.first; link; link = link->next)
            *of_kind[kind] += CONTAINER_OF(link, object, link)->references > 0;
        into->objects += *of_kind[kind];
    }
}

void contexts_lose(void)
{
    for (list_link *link = kinds[CONTEXT].alive.first; link; link = link->next)
        ((cl_context)CONTAINER_OF(link, object, link))->lost = true;
}

void *deliver(void *handle, cl_int code, cl_int *code_out)
{
    if (code_out)
        *code_out = code;
    return handle;
}

info_request info_request_of(size_t room, void *value, size_t *bytes)
{
    info_request asked = {.room = room, .value = value};
    asked.bytes = bytes;
    return asked;
}

cl_int answer(info_request asked, const void *value, size_t bytes)
{
    if (asked.value && asked.room < bytes)
        return CL_INVALID_VALUE;
    if (asked.value && bytes > 0)
        memcpy(asked.value, value, bytes);
    if (asked.bytes)
        *asked.bytes = bytes;
    return CL_SUCCESS;
}

cl_int answer_text(info_request asked, const char *words)
{
    return answer(asked, words ? words : "", words ? strlen(words) + 1 : 1);
}

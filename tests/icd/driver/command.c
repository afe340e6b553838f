/* What all commands share, from the enqueue to their end. */
#include "icd/driver/driver.h"

#include <stdlib.h>

static cl_int check_awaited(const request *wanted)
{
    if ((wanted->awaited_count == 0) != (wanted->awaited == NULL))
        return report(CL_INVALID_EVENT_WAIT_LIST, wanted->call, "the wait list and its length disagree");
    for (cl_uint i = 0; i < wanted->awaited_count; i++) {
        if (object_check(wanted->call, wanted->awaited[i], EVENT) != CL_SUCCESS)
            return CL_INVALID_EVENT_WAIT_LIST;
        if (wanted->awaited[i]->base.context != wanted->queue->base.context)
            return report(CL_INVALID_CONTEXT, wanted->call, "an event belongs to another context");
    }
    return CL_SUCCESS;
}

static cl_int admit(const request *wanted)
{
    cl_int code = call_begin(wanted->call, wanted->queue, QUEUE);
    if (code == CL_SUCCESS)
        code = check_awaited(wanted);
    for (size_t i = 0; i < wanted->use_count && code == CL_SUCCESS; i++) {
        cl_mem buffer = wanted->uses[i].buffer;
        if (buffer->base.context != wanted->queue->base.context && !wanted->reaches_peer)
            return report(CL_INVALID_CONTEXT, wanted->call, "a buffer belongs to another context");
        code = buffer_commit(buffer);
    }
    return code;
}

static void destroy_command(object *self)
{
    cl_event command = (cl_event)self;
    free(command->follows.moments);
    object_drop(&command->queue->base);
}

static cl_event create_command(const request *wanted)
{
    cl_command_queue queue = wanted->queue;
    cl_event command = object_create(EVENT, sizeof *command, queue->base.context, destroy_command);
    *command = (struct _cl_event){
        .base = command->base,
        .queue = queue,
        .type = wanted->type,
        .call = wanted->call,
        .at = {queue->line, ++queue->enqueued},
        .status = CL_QUEUED,
        .queued_at = engine_now(),
        .awaited = (cl_event *)duplicate((const void *)wanted->awaited, wanted->awaited_count * sizeof(cl_event)),
        .awaited_count = wanted->awaited_count,
        .uses = duplicate(wanted->uses, wanted->use_count * sizeof *wanted->uses),
        .use_count = wanted->use_count,
        .host = wanted->host,
        .host_bytes = wanted->host_bytes,
        .run = wanted->run,
        .discard = wanted->discard ? wanted->discard : free,
        .work = wanted->work,
    };
    command->base.references = wanted->event ? 1 : 0;
    object_hold(&command->base);
    object_hold(&queue->base);
    for (size_t i = 0; i < command->awaited_count; i++)
        object_hold(&command->awaited[i]->base);
    for (size_t i = 0; i < command->use_count; i++)
        object_hold(&command->uses[i].buffer->base);
    return command;
}

cl_int command_enqueue(const request *wanted)
{
    const cl_int code = admit(wanted);
    if (code != CL_SUCCESS) {
        (wanted->discard ? wanted->discard : free)(wanted->work);
        return code;
    }
    cl_event command = create_command(wanted);
    const bool is_mapping = wanted->type == CL_COMMAND_MAP_BUFFER || wanted->type == CL_COMMAND_UNMAP_MEM_OBJECT;
    for (size_t i = 0; i < command->use_count && !is_mapping; i++)
        maps_check_use(command->call, command->uses[i]);
    order_add(command);
    engine_add(command);
    counts.unfinished_commands++;

    if (wanted->blocking && engine_wait(command) != CL_COMPLETE) {
        if (wanted->event) {
            object_hold(&command->base);
            command->base.references = 0;
            object_drop(&command->base);
        }
        return CL_OUT_OF_RESOURCES;
    }
    if (wanted->event)
        *wanted->event = command;
    return CL_SUCCESS;
}

void command_finish(cl_event command, cl_int status)
{
    command->status = status;
    command->ended_at = engine_now();
    counts.unfinished_commands--;
    command->discard(command->work);
    for (size_t i = 0; i < command->awaited_count; i++)
        object_drop(&command->awaited[i]->base);
    for (size_t i = 0; i < command->use_count; i++)
        object_drop(&command->uses[i].buffer->base);
    free((void *)command->awaited);
    free(command->uses);
    command->awaited_count = command->use_count = 0;
    object_drop(&command->base);
}

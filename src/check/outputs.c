#include "check/outputs.h"

#include "base/text.h"
#include "check/arguments.h"
#include "check/poison.h"
#include "driver/copy.h"
#include "driver/queue.h"
#include "os/process.h"
#include "transfer/transfer.h"

#include <stdlib.h>

enum {
    MAX_WARNINGS = 100
};

static const command_range *output_of(const command *record, size_t parameter)
{
    const command_range *range = writable_range_of(record, parameter);
    return range && is_only_used_as(record, range, ACCESS_WRITE) ? range : NULL;
}

static bool gets_warnings(const command *record)
{
    return launch_of(record) && record->origin.kind == ORIGIN_USER;
}

bool outputs_need_a_wait(const command *record)
{
    for (size_t i = 0; gets_warnings(record) && i < argument_count(record); i++) {
        if (output_of(record, i))
            return true;
    }
    return false;
}

static ferry_status copy_output(const struct output *one, const command *record, const command_turn *turn,
                                bool to_device)
{
    const command_range *range = output_of(record, one->parameter);
    const extent shape = extent_of_row(range->bytes);
    const view device = transfer_view(turn->places[range - record->ranges], packed_pitches(shape));
    const view host = packed_view(one->copy, shape);
    return enqueue_copy(turn->queue, to_device ? device : host, to_device ? host : device, shape, NULL);
}

static ferry_status poison_output(output_set *outputs, const command *record, const command_turn *turn,
                                  size_t parameter)
{
    const command_range *range = output_of(record, parameter);
    if (!gets_warnings(record))
        return transfer_enqueue_byte_fill(turn, turn->places[range - record->ranges], range->bytes, UNWRITTEN_BYTE);
    void *copy = malloc(range->bytes);
    if (!copy)
        return error_out_of_host_memory();
    /* Two outputs may overlap, and then must agree. */
    struct output *added = &outputs->each[outputs->count++];
    *added = (struct output){parameter, copy, outputs->count > 1 ? outputs->each[0].poison : poison_choose()};
    poison_fill(copy, range->bytes, added->poison);
    return copy_output(added, record, turn, true);
}

ferry_status outputs_poison(output_set *outputs, const command *record, const command_turn *turn)
{
    outputs->count = 0;
    ferry_status status = FERRY_OK;
    for (size_t i = 0; i < argument_count(record) && status == FERRY_OK; i++) {
        if (output_of(record, i))
            status = poison_output(outputs, record, turn, i);
    }
    return status;
}

/* A launch in a loop gets only one warning. */
static bool is_new(const command *record, size_t parameter)
{
    static os_mutex lock = OS_MUTEX_INIT;
    static struct listing {
        ferry_site site;
        const ferry_parameter *parameter;
    } listed[MAX_WARNINGS];
    static size_t count;

    const struct listing found = {record->site, launch_of(record)->kernel->info.parameters[parameter]};
    os_lock(&lock);
    size_t i = 0;
    while (i < count && (listed[i].site.file != found.site.file || listed[i].site.line != found.site.line ||
                         listed[i].parameter != found.parameter))
        i++;
    const bool is_first = i == count && count < MAX_WARNINGS;
    if (is_first)
        listed[count++] = found;
    os_unlock(&lock);
    return is_first;
}

static void warn_unwritten(const command *record, size_t parameter, unwritten_part left)
{
    text line = {0};
    text_add(&line, "ferry: check: ");
    if (record->site.file)
        text_format(&line, "%s:%d: ", record->site.file, record->site.line);
    text_format(
        &line,
        "%s: it left %zu of the %zu bytes of a ferry_out range unwritten, from byte %zu. A CPU may keep the old "
        "data there, and a card does not. To keep it, pass ferry_inout.\n",
        name_argument(record, parameter).text, left.bytes, output_of(record, parameter)->bytes, left.first);
    os_write_error(text_view(&line));
    text_free(&line);
}

static ferry_status finish_queue(const command_turn *turn, ferry_status status)
{
    turn_pause(turn);
    const cl_int code = queue_finish(turn->queue);
    return turn_resume(turn, code == CL_SUCCESS ? status : device_lose(turn->device, code));
}

static ferry_status check_output(const struct output *one, const command *record, const command_turn *turn)
{
    const size_t element_bytes = launch_of(record)->kernel->info.parameters[one->parameter]->bytes;
    const unwritten_part left =
        poison_collect(one->copy, output_of(record, one->parameter)->bytes, element_bytes, one->poison);
    if (left.bytes > 0 && is_new(record, one->parameter))
        warn_unwritten(record, one->parameter, left);
    return left.replaced_bytes > 0 ? finish_queue(turn, copy_output(one, record, turn, true)) : FERRY_OK;
}

ferry_status outputs_finish(const output_set *outputs, const command *record, command_turn *turn, ferry_status status)
{
    if (outputs->count == 0)
        return status;
    event_release(&turn->done);
    for (size_t i = 0; i < outputs->count && status == FERRY_OK; i++)
        status = copy_output(&outputs->each[i], record, turn, false);
    status = finish_queue(turn, status);
    for (size_t i = 0; i < outputs->count; i++) {
        if (status == FERRY_OK)
            status = check_output(&outputs->each[i], record, turn);
        free(outputs->each[i].copy);
    }
    return status;
}

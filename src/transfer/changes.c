/* Bringing back what a kernel changed in a copy of host memory, where it did not say which part it writes. The other
 * bytes may be the host's or another stream's, who must find them as they left them. */
#include "base/numbers.h"
#include "device/await.h"
#include "transfer/transfer.h"

#include <stdlib.h>
#include <string.h>

enum {
    HOST,
    AFTER,
    BEFORE,
    RANGE_COUNT
};

static void write_changes(char *to, const char *after, const char *before, size_t bytes)
{
    for (size_t line = 0; line < bytes; line += 64) {
        const size_t end = smaller(line + 64, bytes);
        for (size_t i = memcmp(after + line, before + line, end - line) == 0 ? end : line; i < end; i++) {
            if (after[i] != before[i])
                to[i] = after[i];
        }
    }
}

static ferry_status merge(const command_turn *turn, size_t bytes)
{
    const size_t most = smaller(bytes, MIB);
    char *pieces = malloc(2 * most);
    ferry_status status = pieces ? FERRY_OK : error_out_of_host_memory();
    for (size_t done = 0; done < bytes && status == FERRY_OK; done += most) {
        const piece part = {.x = done, .shape = extent_of_row(smaller(most, bytes - done))};
        for (size_t i = AFTER; i <= BEFORE && status == FERRY_OK; i++) {
            const view from = view_of_piece(transfer_view(turn->places[i], packed_pitches(part.shape)), part);
            status = device_copy(turn->device, turn->queue, packed_view(pieces + (i - AFTER) * most, part.shape), from,
                                 part.shape);
        }
        if (status == FERRY_OK)
            write_changes(turn->places[HOST].host + done, pieces, pieces + most, part.shape.row_bytes);
    }
    free(pieces);
    return status;
}

static ferry_status run_changes(const command *self, command_turn *turn)
{
    const ferry_status status = turn_drain(turn);
    if (status != FERRY_OK)
        return status;
    turn->finished = turn_pause(turn);
    return turn_resume(turn, merge(turn, self->ranges[HOST].bytes));
}

ferry_status transfer_submit_changes(ferry_site site, ferry_stream *stream, const command_range *to,
                                     const command_range *after, const command_range *before)
{
    static const command_type type = {.run = run_changes, .kind = COMMAND_COPY, .label = "copy"};
    command_range ranges[] = {[HOST] = *to, [AFTER] = *after, [BEFORE] = *before};
    ranges[HOST].access = ACCESS_WRITE;
    ranges[AFTER].access = ranges[BEFORE].access = ACCESS_READ;
    return stream_submit(stream, &(command){.type = &type, .site = site, .ranges = ranges, .range_count = RANGE_COUNT});
}

#include "check/footprint.h"

#include "transfer/transfer.h"

#include <stdio.h>

footprint footprint_of(const command *record, size_t range)
{
    const command_range *used = &record->ranges[range];
    footprint area = {
        .start = used->address, .shape = extent_of_row(used->bytes), .writes = used->access & ACCESS_WRITE};
    /* For a pointer with no declared range only the first element is certain, so two streams that use two halves of an
     * allocation are not reported. */
    if (used->reach == RANGE_UNDECLARED)
        area.shape = extent_of_row(runs_kernels(record) && used->bytes > 0);
    if (!used->address || record->type->kind == COMMAND_PREFETCH)
        area.shape = extent_of_row(0);
    area.pitch = packed_pitches(area.shape);
    if (used->reach == RANGE_WITH_GAPS && used->address)
        transfer_layout(record, range, &area.shape, &area.pitch);
    return area;
}

command_words name_command(const command *record)
{
    const command_details details = command_describe(record, NULL);
    command_words name;
    if (record->origin.call)
        snprintf(name.text, sizeof name.text, "%s", record->origin.call);
    else if (runs_kernels(record))
        snprintf(name.text, sizeof name.text, "%s '%.100s'", details.kind == COMMAND_RAW ? "OpenCL call" : "kernel",
                 details.label);
    else
        snprintf(name.text, sizeof name.text, "the %.100s", details.label);
    return name;
}

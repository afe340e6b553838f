#include "check/footprint.h"

#include "transfer/transfer.h"

#include <stdio.h>

footprint footprint_of(const command *record, size_t range)
{
    const command_range *used = &record->ranges[range];
    footprint print = {
        .start = used->address, .shape = extent_of_row(used->bytes), .writes = used->access & ACCESS_WRITE};
    /* A pointer with no range is sure of its first element alone, so two streams on two halves are not accused. */
    if (used->reach == RANGE_UNDECLARED)
        print.shape = extent_of_row(runs_kernels(record) && used->bytes > 0);
    if (!used->address || record->type->kind == COMMAND_PREFETCH)
        print.shape = extent_of_row(0);
    print.pitch = packed_pitches(print.shape);
    if (used->reach == RANGE_WITH_GAPS && used->address)
        transfer_layout(record, range, &print.shape, &print.pitch);
    return print;
}

command_words name_command(const command *record)
{
    const command_details details = command_describe(record, NULL);
    command_words name;
    if (record->origin.call)
        snprintf(name.words, sizeof name.words, "%s", record->origin.call);
    else if (runs_kernels(record))
        snprintf(name.words, sizeof name.words, "%s '%.100s'", details.kind == COMMAND_RAW ? "OpenCL call" : "kernel",
                 details.label);
    else
        snprintf(name.words, sizeof name.words, "the %.100s", details.label);
    return name;
}

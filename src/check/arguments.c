#include "check/arguments.h"

#include "base/numbers.h"

#include <stdio.h>

const command_range *writable_range_of(const command *record, size_t parameter)
{
    const launch_body *launch = launch_of(record);
    const binding *bound = launch ? &launch->bindings[parameter] : NULL;
    if (bound && (bound->kind != BINDING_MEMORY || (launch->kernel->info.parameters[parameter]->read_only &&
                                                    !launch->kernel->signature->traits.may_drop_const)))
        return NULL;
    const command_range *range = &record->ranges[bound ? bound->range : parameter];
    return range_has_buffer(range) && !range_is_pinned(range) ? range : NULL;
}

bool is_only_used_as(const command *record, const command_range *range, access_mode declared)
{
    if (range->access != declared || range->bytes == 0 ||
        (range->address && may_reach_anything(record, range_device(range))))
        return false;
    for (size_t i = 0; i < record->range_count; i++) {
        const command_range *other = &record->ranges[i];
        if (other->storage == range->storage && other->access != declared &&
            (other->reach == RANGE_UNDECLARED ||
             ranges_overlap(other->offset, other->bytes, range->offset, range->bytes)))
            return false;
    }
    return true;
}

argument_words name_argument(const command *record, size_t parameter)
{
    const launch_body *launch = launch_of(record);
    const command_words subject = name_command(record);
    argument_words name;
    if (record->origin.call)
        snprintf(name.text, sizeof name.text, "%s", subject.text);
    else if (launch)
        snprintf(name.text, sizeof name.text, "%s, argument %u (%.95s)", subject.text, (unsigned)parameter + 1,
                 launch->kernel->info.parameters[parameter]->declaration);
    else
        snprintf(name.text, sizeof name.text, "%s, argument %u", subject.text, (unsigned)parameter + 1);
    return name;
}

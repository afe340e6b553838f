/* The rules for a ferry_arg that hold with or without a kernel's signature. */
#ifndef FERRY_LAUNCH_ARGUMENTS_H
#define FERRY_LAUNCH_ARGUMENTS_H

#include "base/numbers.h"
#include "stream/command.h"

#include <ferry/arguments.h>

/* For all the arguments of one command that are passed by value. */
#define MAX_VALUE_BYTES 4096

static inline size_t argument_bytes(const ferry_arg *arg)
{
    return capped_product(arg->element_bytes, arg->count);
}

/* Fails unless the host can read the bytes of this ferry_value. */
ferry_status argument_copy_value(const ferry_arg *arg, char *value);

/* For a ferry_in, ferry_out or ferry_inout. */
ferry_status argument_locate_range(const ferry_arg *arg, bool is_only_read, command_range *range);

/* Whether a bare pointer to it will do. Other memory needs a declared range. */
bool argument_needs_no_range(const command_range *range);
/* Fails if such memory is another device's. */
ferry_status argument_check_device(const ferry_device *device, const command_range *range);

#endif

/* A C number as a kernel's parameter wants it. */
#ifndef FERRY_LAUNCH_CONVERSION_H
#define FERRY_LAUNCH_CONVERSION_H

#include <ferry/arguments.h>
#include <ferry/program.h>

/* Writes the number in the parameter's type, which is one of the ten. Fails if that would change it by more than
 * rounding. */
ferry_status number_convert(const ferry_arg *number, const ferry_parameter *parameter, void *converted);

static inline bool parameter_takes_number(const ferry_parameter *parameter)
{
    return parameter->kind == FERRY_PARAMETER_VALUE && parameter->lanes == 1 && parameter->type >= FERRY_I8 &&
           parameter->type <= FERRY_F64;
}

#endif

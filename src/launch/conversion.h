/* A C number as a kernel's parameter wants it. */
#ifndef FERRY_LAUNCH_CONVERSION_H
#define FERRY_LAUNCH_CONVERSION_H

#include <ferry/arguments.h>

/* Writes the number as `type`, which is one of the ten. Fails if that would change it by more than rounding. */
ferry_status number_convert(const ferry_arg *number, ferry_type type, void *converted);

#endif

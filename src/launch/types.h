/* Whether the host's type of an argument is the kernel's. */
#ifndef FERRY_LAUNCH_TYPES_H
#define FERRY_LAUNCH_TYPES_H

#include <ferry/arguments.h>
#include <ferry/program.h>

/* For a pointer parameter. */
ferry_status types_check_elements(const ferry_arg *arg, const ferry_parameter *parameter);
/* For a parameter that is passed by value, and a ferry_value. */
ferry_status types_check_value(const ferry_arg *arg, const ferry_parameter *parameter);
/* For a parameter that is passed by value and takes no number. */
ferry_status types_refuse_number(const ferry_parameter *parameter);

#endif

/* A roll call of the library's kernels, so that a new one cannot stay out of the simulator unnoticed. */
#ifndef FERRY_TESTS_ROLL_H
#define FERRY_TESTS_ROLL_H

#include <stddef.h>

/* Prints and counts the files of cl/kernels/ that were never built, and their kernels that were never launched or
 * that a CPU could not give a host array in place. */
size_t roll_report_absent(void);

#endif

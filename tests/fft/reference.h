/* Transforms by their definition, to compare with. */
#ifndef FERRY_TESTS_FFT_REFERENCE_H
#define FERRY_TESTS_FFT_REFERENCE_H

#include "support/testing.h"

#include <ferry/fft.h>

/* Transforms random signals forward, and the exact spectrum back, on the device between guards. `call` has no arrays.
 * Returns the greater of the two relative errors in the 2-norm, and fails the test if that is over the manual's. */
double check_both_ways(ferry_fft_options call, bool in_place);

#endif

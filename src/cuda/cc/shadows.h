/* The host has a shadow of each device variable, by whose address the runtime knows it. Clang leaves a shadow's value
 * undefined. With nvcc a const one has its initial value, so that a table serves both sides, and any other has zeros.
 */
#ifndef FERRY_CUDA_CC_SHADOWS_H
#define FERRY_CUDA_CC_SHADOWS_H

#include <stdbool.h>

/* Rewrites the host's file. Returns false if a const shadow is left undefined, since the device's file lacks it. */
bool fill_shadows(const char *host_bitcode, const char *device_bitcode);

#endif

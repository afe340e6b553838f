/* Measurements in the disk cache, in a form that does not change when ferry_measurements grows. */
#ifndef FERRY_COST_STORED_H
#define FERRY_COST_STORED_H

#include <ferry/cost.h>

/* `largest` is the size of the largest array that was measured. Returns false if none are stored, or they are invalid.
 * The budget is not stored, so `memory_bytes` stays as it is. */
bool measurements_recall(ferry_device *device, size_t largest, ferry_measurements *measured);
void measurements_remember(ferry_device *device, size_t largest, const ferry_measurements *measured);

#endif

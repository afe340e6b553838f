/* Tracing and profiling, as src/runtime opens and closes them. These calls do nothing for a device that asked for
 * neither.
 *
 * The recorder (recorder.c) listens to the device's streams, and turns each finished command or host activity into an
 * observation. trace.c writes observations to the trace file. profile.c adds them up, findings.c derives advice from
 * the totals, and summary.c writes the report. */
#ifndef FERRY_OBSERVE_OBSERVE_H
#define FERRY_OBSERVE_OBSERVE_H

#include <ferry/base.h>

/* Open this before every other part of the device, and close it after them. */
ferry_status observe_open(ferry_device *device);
void observe_close(ferry_device *device);

/* At close or exit: completes the trace and prints the report, unless nothing has happened since the last time. */
void observe_conclude(ferry_device *device);
/* Fails if the trace could not be written whole. */
ferry_status observe_check(const ferry_device *device);

#endif

/* What the rest of the runtime needs to know of events and host functions. */
#ifndef FERRY_CUDA_RUNTIME_EVENTS_H
#define FERRY_CUDA_RUNTIME_EVENTS_H

#include "streams.h"

/* On any stream, or in any graph. */
bool host_functions_are_pending(void);

#endif

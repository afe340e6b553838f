/* A second device in an open device's context, for work of Ferry's own that must leave no mark on the first: it has
 * its own streams and memory, no budget, and nobody watches it. It runs the first device's programs. */
#ifndef FERRY_RUNTIME_SANDBOX_H
#define FERRY_RUNTIME_SANDBOX_H

#include <ferry/base.h>

typedef struct sandbox sandbox;

/* Opened on first use, and closed with `owner`, before the states that are older. NULL, with the error set, on failure.
 */
sandbox *sandbox_of(ferry_device *owner);
ferry_device *sandbox_device(const sandbox *box);

/* The owner's kernel, for launches in the sandbox, where it takes no pointer into the middle of an allocation. Its
 * program must outlive the sandbox. NULL, with the error set, on failure or for NULL. */
ferry_kernel *sandbox_borrow(sandbox *box, ferry_kernel *kernel);

#endif

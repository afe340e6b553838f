/* A sandbox is a second device in an open device's context, for self-tests and other work of Ferry's own that must not
 * affect the first. It has its own streams and memory, but no budget and no listeners. It runs the first device's
 * programs. */
#ifndef FERRY_RUNTIME_SANDBOX_H
#define FERRY_RUNTIME_SANDBOX_H

#include <ferry/base.h>

typedef struct sandbox sandbox;

/* The sandbox opens on first use. It closes with `owner`, before the states that were attached earlier. Returns NULL,
 * with the error set, on failure. */
sandbox *sandbox_of(ferry_device *owner);
ferry_device *sandbox_device(const sandbox *box);

/* Returns a copy of the owner's kernel for launches in the sandbox, where it takes no pointer into the middle of an
 * allocation. Its program must outlive the sandbox. Returns NULL, with the error set, on failure or if `kernel` is
 * NULL. */
ferry_kernel *sandbox_borrow(sandbox *box, ferry_kernel *kernel);

#endif

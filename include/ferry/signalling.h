/* Flags between the host and a running kernel.
 *
 * A flag is a uint32_t in FERRY_MEM_MAPPED memory, on a device whose description `has_flags`. What one side wrote to
 * mapped memory before it set a flag, the other sees after waiting for that value. Kernels get the same two calls from
 * #include <ferry/flags.h>. Give each flag one writer, and a cache line of its own. */
#ifndef FERRY_SIGNALLING_H
#define FERRY_SIGNALLING_H

#include <ferry/base.h>

/* Stores with release order at system scope. Does not wait, and has no place in any stream. */
FERRY_API ferry_status ferry_flag_set_at(ferry_site site, uint32_t *flag, uint32_t value);
#define ferry_flag_set(...) ferry_flag_set_at(FERRY_HERE, __VA_ARGS__)

/* Waits until the flag holds `value`, with acquire order; FERRY_PENDING once `seconds`, which must be finite, have
 * passed. Zero polls. */
FERRY_API ferry_status ferry_flag_wait_at(ferry_site site, const uint32_t *flag, uint32_t value, double seconds);
#define ferry_flag_wait(...) ferry_flag_wait_at(FERRY_HERE, __VA_ARGS__)

#endif

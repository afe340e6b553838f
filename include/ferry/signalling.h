/* Flags between the host and a running kernel.
 *
 * A flag is a uint32_t in FERRY_MEM_MAPPED memory. Whatever one side wrote to mapped memory before it set a flag, the
 * other sees after it has waited for that value. Kernels get the same two calls from #include <ferry/flags.h>. Give
 * each flag one writer, and its own cache line.
 * On a device without `has_flags`, these calls fail with FERRY_ERR_UNSUPPORTED. */
#ifndef FERRY_SIGNALLING_H
#define FERRY_SIGNALLING_H

#include <ferry/base.h>

/* Stores with release order at system scope. It takes effect now, not in any stream's order. */
FERRY_API ferry_status ferry_flag_set_at(ferry_site site, uint32_t *flag, uint32_t value);
#define ferry_flag_set(...) ferry_flag_set_at(FERRY_HERE, __VA_ARGS__)

/* Waits until the flag holds `value`, with acquire order; FERRY_PENDING once `seconds`, which must be finite, have
 * passed. Zero polls. */
FERRY_API ferry_status ferry_flag_wait_at(ferry_site site, const uint32_t *flag, uint32_t value, double seconds);
#define ferry_flag_wait(...) ferry_flag_wait_at(FERRY_HERE, __VA_ARGS__)

#endif

/* The order of keys, in sorts and in all that works on their results.
 *
 *     KEY       the unsigned type as wide as a key. Keys move as bits, so NaNs and zeros keep theirs
 *     FLOATING  16, 32 or 64 if those bits are a floating-point number, otherwise 0. 16 comes with INFINITY_BITS */
#ifndef FERRY_KERNELS_KEY_ORDER_H
#define FERRY_KERNELS_KEY_ORDER_H

#include <ferry/thread.h>

#define KEY_BITS (8 * (uint)sizeof(KEY))
#define SIGN_BIT ((KEY)1 << (KEY_BITS - 1))
#define ALL_BITS ((KEY) ~(KEY)0)
#if FLOATING != 16
#define INFINITY_BITS ((KEY)(sizeof(KEY) == 8 ? 0x7FF0000000000000UL : 0x7F800000UL))
#endif

/* Unsigned bits that sort as the key must. `flip` carries the signedness of integers, and the direction. */
FERRY_INLINE KEY ordered(KEY key, KEY flip)
{
#if FLOATING == 32 && defined(FERRY_WARP_PTX)
    /* One multiply-add turns the direction, -0 into +0, and every NaN into 0x7FFFFFFF, off the integer units. */
    uint bits;
    __asm__("{ .reg .f32 x, y; mov.b32 x, %1; mov.b32 y, %2; fma.rn.f32 x, x, y, 0f00000000; mov.b32 %0, x; }"
            : "=r"(bits)
            : "r"(key), "r"(as_uint(1.0f) | flip));
    return bits ^ ((uint)((int)bits >> 31) | SIGN_BIT);
#elif FLOATING
    /* Both zeros become SIGN_BIT, and all NaNs the largest value. */
    const KEY size = key & ~SIGN_BIT;
    return size > INFINITY_BITS ? ALL_BITS : (key ^ flip) & SIGN_BIT ? SIGN_BIT - size : SIGN_BIT + size;
#else
    return key ^ flip;
#endif
}

#endif

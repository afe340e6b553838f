/* Arithmetic on sizes. */
#ifndef FERRY_BASE_NUMBERS_H
#define FERRY_BASE_NUMBERS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

#define KIB ((size_t)1 << 10)
#define MIB ((size_t)1 << 20)
#define GIB ((size_t)1 << 30)

static inline size_t smaller(size_t a, size_t b)
{
    return a < b ? a : b;
}

static inline size_t larger(size_t a, size_t b)
{
    return a > b ? a : b;
}

static inline double greater(double a, double b)
{
    return a > b ? a : b;
}

static inline double lesser(double a, double b)
{
    return a < b ? a : b;
}

static inline size_t divide_up(size_t value, size_t divisor)
{
    /* A division is the slowest step of a launch's checks, and most divisors are powers of two. */
    if ((divisor & (divisor - 1)) == 0)
        return (value >> __builtin_ctzll(divisor)) + ((value & (divisor - 1)) != 0);
    return value / divisor + (value % divisor != 0);
}

static inline size_t round_up(size_t value, size_t multiple)
{
    return divide_up(value, multiple) * multiple;
}

/* `value` is not zero. */
static inline unsigned log2_down(size_t value)
{
    return 63U - (unsigned)__builtin_clzll(value);
}

static inline unsigned log2_up(size_t value)
{
    return value <= 1 ? 0 : log2_down(value - 1) + 1;
}

/* `value` is not zero. */
static inline size_t power_of_two_down(size_t value)
{
    return (size_t)1 << log2_down(value);
}

static inline size_t power_of_two_up(size_t value)
{
    return (size_t)1 << log2_up(value);
}

/* These stop at SIZE_MAX, which no limit allows: so an overflow is refused like any size that is too large. */
static inline size_t capped_sum(size_t a, size_t b)
{
    size_t sum;
    return __builtin_add_overflow(a, b, &sum) ? SIZE_MAX : sum;
}

static inline size_t capped_product(size_t a, size_t b)
{
    size_t product;
    return __builtin_mul_overflow(a, b, &product) ? SIZE_MAX : product;
}

/* Whether the caller must have passed a negative number, which C turns into a size above half of all addresses. */
static inline bool is_negative(size_t size)
{
    return size > PTRDIFF_MAX;
}

static inline bool ranges_overlap(uintptr_t a, size_t a_bytes, uintptr_t b, size_t b_bytes)
{
    return a < b + b_bytes && b < a + a_bytes;
}

#endif

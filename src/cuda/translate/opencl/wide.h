/* Integers of 128 bits, with the low half first. */

#define wide_and(a, b) ((a) & (b))
#define wide_or(a, b) ((a) | (b))
#define wide_xor(a, b) ((a) ^ (b))

INLINE ulong2 wide_from_long(long value)
{
    return (ulong2)((ulong)value, (ulong)(value >> 63));
}

/* Below, at or above 0, as a is to b. */
INLINE int wide_compare(ulong2 a, ulong2 b, bool is_signed)
{
    const ulong sign = (ulong)is_signed << 63;
    if (a.hi != b.hi)
        return (a.hi ^ sign) < (b.hi ^ sign) ? -1 : 1;
    return (a.lo > b.lo) - (a.lo < b.lo);
}

INLINE ulong2 wide_add(ulong2 a, ulong2 b)
{
    return (ulong2)(a.lo + b.lo, a.hi + b.hi + (a.lo + b.lo < a.lo));
}

INLINE ulong2 wide_subtract(ulong2 a, ulong2 b)
{
    return (ulong2)(a.lo - b.lo, a.hi - b.hi - (a.lo < b.lo));
}

INLINE ulong2 wide_multiply(ulong2 a, ulong2 b)
{
    return (ulong2)(a.lo * b.lo, mul_hi(a.lo, b.lo) + a.lo * b.hi + a.hi * b.lo);
}

/* These rely on OpenCL's shifts, which take the amount modulo 64. */
INLINE ulong2 wide_shift_left(ulong2 a, ulong2 by)
{
    return by.lo & 64 ? (ulong2)(0ul, a.lo << by.lo) : (ulong2)(a.lo << by.lo, a.hi << by.lo | a.lo >> 1 >> ~by.lo);
}

INLINE ulong2 wide_shift_right(ulong2 a, ulong2 by)
{
    return by.lo & 64 ? (ulong2)(a.hi >> by.lo, 0ul) : (ulong2)(a.lo >> by.lo | a.hi << 1 << ~by.lo, a.hi >> by.lo);
}

/* All ones if it is negative. */
INLINE ulong2 wide_sign(ulong2 a)
{
    return (ulong2)((ulong)((long)a.hi >> 63));
}

INLINE ulong2 wide_shift_signed(ulong2 a, ulong2 by)
{
    return wide_shift_right(a ^ wide_sign(a), by) ^ wide_sign(a);
}

/* Long division. The quotient, and then the remainder. */
INLINE ulong4 wide_division(ulong2 a, ulong2 b)
{
    const ulong2 one = (ulong2)(1ul, 0ul);
    ulong2 rest = 0;
    PRAGMA(nounroll)
    for (int bit = 0; bit < 128; bit++) {
        rest = wide_shift_left(rest, one) | (ulong2)(a.hi >> 63, 0ul);
        a = wide_shift_left(a, one);
        if (wide_compare(rest, b, false) >= 0) {
            rest = wide_subtract(rest, b);
            a |= one;
        }
    }
    return (ulong4)(a, rest);
}
#define wide_divide(a, b) wide_division(a, b).lo
#define wide_remainder(a, b) wide_division(a, b).hi

INLINE ulong2 wide_with_sign(ulong2 a, ulong2 sign)
{
    return wide_subtract(a ^ sign, sign);
}

INLINE ulong2 wide_divide_signed(ulong2 a, ulong2 b)
{
    const ulong2 size = wide_divide(wide_with_sign(a, wide_sign(a)), wide_with_sign(b, wide_sign(b)));
    return wide_with_sign(size, wide_sign(a ^ b));
}

INLINE ulong2 wide_remainder_signed(ulong2 a, ulong2 b)
{
    return wide_subtract(a, wide_multiply(wide_divide_signed(a, b), b));
}

/* Passes over a batch of matrices, before or after their product. A team of threads takes a piece of one row.
 *
 * ELEMENT      an integer of the elements' size for PACK_COPY, and otherwise the type of a complex number's parts
 * EACH         the elements for one thread
 * and one of these, where z is an element of `from`:
 * PACK_COPY    z
 * PACK_PLANES  re(z) in one row, and im(z) in the next
 * PACK_BLOCKS  (re(z), im(z); im(z), re(z)), each times its own factor
 * PACK_SUM     alpha z + beta to, where the factors are the parts of alpha and beta */
#ifdef cl_khr_fp64
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#endif

#define PACK_PASTE_(a, b) a##b
#define PACK_PASTE(a, b) PACK_PASTE_(a, b)
#define PAIR PACK_PASTE(ELEMENT, 2)

#ifdef PACK_COPY
#define FROM ELEMENT
#else
#define FROM PAIR
#endif
#if defined(PACK_COPY) || defined(PACK_PLANES)
#define TO ELEMENT
#else
#define TO PAIR
#endif

static inline PAIR times(PAIR a, PAIR b)
{
    return (PAIR)(a.x * b.x - a.y * b.y, a.x * b.y + a.y * b.x);
}

/* `sizes` has the rows, columns and batches of `from`, and the logarithm of a team. `steps` has the batch step and the
 * pitch of `to`, and of `from`, each in its own elements. */
kernel void gemm_pack(global TO *restrict to, global const FROM *restrict from, ulong4 sizes, ulong4 steps, ELEMENT f0,
                      ELEMENT f1, ELEMENT f2, ELEMENT f3)
{
    const ulong width = 1ul << sizes.s3, pieces = (sizes.s1 + width * EACH - 1) / (width * EACH);
    const ulong team = get_global_id(0) >> sizes.s3, line = team / pieces, batch = line / sizes.s0;
    const ulong row = line - batch * sizes.s0;
    const ulong first = (team - line * pieces) * width * EACH + (get_global_id(0) & (width - 1));
    if (batch >= sizes.s2)
        return;
    from += batch * steps.s2 + row * steps.s3;
#if defined(PACK_PLANES) || defined(PACK_BLOCKS)
    to += batch * steps.s0 + 2 * row * steps.s1;
#else
    to += batch * steps.s0 + row * steps.s1;
#endif
    FROM held[EACH];
#pragma unroll
    for (uint i = 0; i < EACH; i++)
        held[i] = from[min(first + i * width, sizes.s1 - 1)];
#pragma unroll
    for (uint i = 0; i < EACH; i++) {
        const ulong column = first + i * width;
        const FROM z = held[i];
        if (column >= sizes.s1)
            continue;
#if defined(PACK_COPY)
        to[column] = z;
#elif defined(PACK_PLANES)
        to[column] = z.x;
        to[column + steps.s1] = z.y;
#elif defined(PACK_BLOCKS)
        to[column] = (PAIR)(f0, f1) * z;
        to[column + steps.s1] = (PAIR)(f2, f3) * z.yx;
#else
        const PAIR scaled = times((PAIR)(f0, f1), z);
        to[column] = f2 == 0 && f3 == 0 ? scaled : scaled + times((PAIR)(f2, f3), to[column]);
#endif
    }
}

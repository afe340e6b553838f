/* What every sort kernel shares: the digits of keys, and which way each pass moves the data.
 *
 *     VALUE     if defined, a type as wide as a value
 *     POSITION  uint, or ulong where an index may pass 2^32 */
#include <ferry/kernels/counters.h>
#include <ferry/kernels/key_order.h>
#include <ferry/kernels/sort_layout.h>

/* Always even, so that the data can end where it began. */
#define PASSES (sizeof(KEY) == 1 ? 2U : (uint)sizeof(KEY))

#ifdef VALUE
#define HAS_VALUES 1
#else
#define HAS_VALUES 0
#define VALUE uchar
#endif

/* A key that no other follows. */
FERRY_INLINE KEY last_key(KEY flip)
{
    return FLOATING ? ALL_BITS : (KEY)~flip;
}

/* Whether a key with other bits may be equal to this one. */
FERRY_INLINE bool has_twins(KEY key)
{
    return FLOATING != 0 && (key == SIGN_BIT || (key & ~SIGN_BIT) > INFINITY_BITS);
}

FERRY_INLINE uint digit_at(KEY bits, uint pass)
{
#ifdef FERRY_WARP_PTX
    if (sizeof(KEY) <= 4) {
        uint digit;
        __asm__("prmt.b32 %0, %1, 0, %2;" : "=r"(digit) : "r"((uint)bits), "r"(0x4440 + pass));
        return digit;
    }
#endif
    return (uint)(bits >> 8 * pass) % DIGITS;
}

FERRY_INLINE uint digit_of(KEY key, KEY flip, uint pass)
{
    return digit_at(ordered(key, flip), pass);
}

typedef struct {
    global KEY *keys;
    global VALUE *values;
} arrays;

/* Every kernel starts with these parameters. */
#define SORT_PARAMETERS \
    global KEY *keys, global VALUE *values, global KEY *spare_keys, global VALUE *spare_values, POSITION n, KEY flip
#define HOME ((arrays){keys, values})
#define SPARE ((arrays){spare_keys, spare_values})

/* `varying` has the bits in which some keys differ. A pass over a digit that never varies is left out, but if that
 * would leave the result in the spare arrays, one such pass copies. The host cannot decide this without waiting. */
typedef struct {
    bool sorts, copies;
    uint sorts_before;
    arrays from, to;
} route;

FERRY_INLINE route route_of(KEY varying, uint pass, arrays home, arrays spare)
{
    uint sorting = 0;
    for (uint each = 0; each < PASSES; each++)
        sorting |= (uint)(digit_at(varying, each) != 0) << each;
    const uint copying = popcount(sorting) % 2 == 1 ? ~sorting & (sorting + 1) : 0;
    const uint earlier = (1U << pass) - 1;
    const bool goes_home = popcount((sorting | copying) & earlier) % 2 == 1;

    route way;
    way.sorts = sorting >> pass & 1;
    way.copies = copying >> pass & 1;
    way.sorts_before = popcount(sorting & earlier);
    way.from.keys = goes_home ? spare.keys : home.keys;
    way.from.values = goes_home ? spare.values : home.values;
    way.to.keys = goes_home ? home.keys : spare.keys;
    way.to.values = goes_home ? home.values : spare.values;
    return way;
}

/* Adds to the `varying` of a whole array, which starts as zero. */
FERRY_INLINE void note_varying(global ulong *all, ulong varying)
{
    atomic_or((volatile global uint *)all + LOW_WORD, (uint)varying);
    if (sizeof(KEY) == 8)
        atomic_or((volatile global uint *)all + 1 - LOW_WORD, (uint)(varying >> 32));
}

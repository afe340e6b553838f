#include "multi/shares.h"

#include "base/numbers.h"

#define NEGLIGIBLE_SHARE 0.03

double shares_total(const share_table *shares)
{
    double total = 0;
    for (size_t m = 0; m < FERRY_MAX_MEMBERS; m++)
        total += shares->of[m];
    return total;
}

size_t shares_largest(const share_table *shares)
{
    size_t largest = 0;
    for (size_t m = 1; m < FERRY_MAX_MEMBERS; m++)
        largest = shares->of[m] > shares->of[largest] ? m : largest;
    return largest;
}

bool shares_drop_below(share_table *shares, double fraction)
{
    const size_t largest = shares_largest(shares);
    bool dropped = false;
    for (size_t m = 0; m < FERRY_MAX_MEMBERS; m++) {
        if (m != largest && shares->of[m] > 0 && shares->of[m] <= fraction * shares->of[largest]) {
            shares->of[m] = 0;
            dropped = true;
        }
    }
    return dropped;
}

void shares_drop_negligible(share_table *shares)
{
    const double largest = shares->of[shares_largest(shares)];
    if (largest > 0)
        shares_drop_below(shares, NEGLIGIBLE_SHARE * shares_total(shares) / largest);
}

/* Where the parts of the members before `member` end. */
static size_t boundary(const share_table *shares, size_t member, item_range whole, size_t multiple)
{
    double before = 0;
    double after = 0;
    for (size_t m = 0; m < FERRY_MAX_MEMBERS; m++)
        *(m < member ? &before : &after) += shares->of[m];
    const size_t units = divide_up(range_size(whole), multiple);
    const double place = before / shares_total(shares) * (double)units + 0.5;
    return after == 0 || place >= (double)units ? whole.end : whole.first + (size_t)place * multiple;
}

item_range shares_cut(const share_table *shares, size_t member, item_range whole, size_t multiple)
{
    return (item_range){boundary(shares, member, whole, multiple), boundary(shares, member + 1, whole, multiple)};
}

/* The members' shares of some work, and how a range of items is divided by them. */
#ifndef FERRY_MULTI_SHARES_H
#define FERRY_MULTI_SHARES_H

#include "pipeline/pipeline.h"

/* A weight or a speed for each member. Zero leaves the member out. */
typedef struct {
    double of[FERRY_MAX_MEMBERS];
} share_table;

double shares_total(const share_table *shares);
size_t shares_largest(const share_table *shares);

/* Leaves out the members whose part is too small to pay for the time that they may make the others wait. */
void shares_drop_negligible(share_table *shares);
/* Leaves out the members with at most this fraction of the largest share. With 1, only one is left. Returns whether it
 * left any out. */
bool shares_drop_below(share_table *shares, double fraction);

/* The member's part of `whole`, cut at multiples. Parts follow each other in the members' order. */
item_range shares_cut(const share_table *shares, size_t member, item_range whole, size_t multiple);

static inline size_t range_size(item_range range)
{
    return range.end > range.first ? range.end - range.first : 0;
}

#endif

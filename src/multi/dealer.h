/* Hands out a range of items to the members of a team. It takes no lock and reads no clock. */
#ifndef FERRY_MULTI_DEALER_H
#define FERRY_MULTI_DEALER_H

#include "multi/shares.h"

typedef enum {
    DEAL_BY_SHARES, /* one piece each */
    DEAL_TO_LEARN,  /* pieces grow while speeds are unknown, then shrink so that all finish together */
    DEAL_UNEVEN     /* the same with small pieces, since one piece's speed says little of the next */
} deal_style;

typedef struct {
    item_range piece; /* empty once the member has stopped */
    double started;
    double speed; /* in its previous piece; 0 during the first */
} dealt_hand;

typedef struct {
    deal_style style;
    size_t count;
    size_t multiple;
    size_t least; /* in a piece */
    item_range left;
    dealt_hand hands[FERRY_MAX_MEMBERS];
} item_dealer;

/* Gives a first piece, which may be empty, to each member that has a share. Times count from now. */
item_dealer dealer_begin(deal_style style, const share_table *shares, item_range whole, size_t multiple);

/* The member has finished its piece. Gives it the next, or an empty one if the others are better off without it. */
item_range dealer_next(item_dealer *dealer, size_t member, double now);

/* The member gives up. Returns its piece. */
item_range dealer_drop(item_dealer *dealer, size_t member);

#endif

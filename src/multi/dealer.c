#include "multi/dealer.h"

#include "base/numbers.h"

/* A member that is a thousand times slower than the rest still finishes its first piece early. */
#define FIRST_PIECE_DIVISOR 4096
#define GROWTH 4
#define UNEVEN_PIECES 32 /* for each member, at least */
/* A piece ends with a wait, which costs tens of microseconds. */
#define SHORTEST_PIECE_SECONDS 1e-3
/* Of the run so far. A device takes as long over a few costly items as over a wave of them, so ever smaller pieces at
 * the end would lose more than the even finish gains. */
#define SHORTEST_UNEVEN_SHARE (1.0 / 16)

static item_range take(item_dealer *dealer, size_t items)
{
    const size_t size = smaller(range_size(dealer->left), larger(items / dealer->multiple, 1) * dealer->multiple);
    dealer->left.first += size;
    return (item_range){dealer->left.first - size, dealer->left.first};
}

item_dealer dealer_begin(deal_style style, const share_table *shares, item_range whole, size_t multiple)
{
    item_dealer dealer = {
        .style = style,
        .count = range_size(whole),
        .multiple = multiple,
        .least = larger(multiple, range_size(whole) / FIRST_PIECE_DIVISOR),
        .left = style == DEAL_BY_SHARES ? (item_range){whole.end, whole.end} : whole,
    };
    for (size_t m = 0; m < FERRY_MAX_MEMBERS; m++) {
        if (shares->of[m] > 0)
            dealer.hands[m].piece =
                style == DEAL_BY_SHARES ? shares_cut(shares, m, whole, multiple) : take(&dealer, dealer.least);
    }
    return dealer;
}

/* The most that its speed can be, given that it has not finished yet. */
static double speed_bound(const dealt_hand *hand, double now)
{
    const double shortest_time = 1e-9;
    return (double)range_size(hand->piece) / (now - hand->started + shortest_time);
}

static double speed_of_others(const item_dealer *dealer, size_t member, double now)
{
    double total = 0;
    for (size_t m = 0; m < FERRY_MAX_MEMBERS; m++) {
        const dealt_hand *hand = &dealer->hands[m];
        if (m != member)
            total += hand->speed > 0 ? lesser(hand->speed, speed_bound(hand, now)) : speed_bound(hand, now);
    }
    return total;
}

/* Leaves enough to make up for an estimate that was wrong, unless the others could not help much anyway. */
static double size_to_learn(const item_dealer *dealer, const dealt_hand *hand, double share)
{
    const double fair = share * (double)range_size(dealer->left);
    return greater(fair * (share > 0.9 ? 0.9 : 0.5), lesser(fair, hand->speed * SHORTEST_PIECE_SECONDS));
}

static double size_for_uneven(const item_dealer *dealer, const dealt_hand *hand, double share)
{
    const double shortest = greater(SHORTEST_PIECE_SECONDS, hand->started * SHORTEST_UNEVEN_SHARE);
    const double size = greater(share * (double)range_size(dealer->left) / 4, hand->speed * shortest);
    return lesser(size, share * (double)dealer->count / UNEVEN_PIECES);
}

static size_t next_size(const item_dealer *dealer, const dealt_hand *hand, double others)
{
    const double share = hand->speed / (hand->speed + others);
    const bool is_uneven = dealer->style == DEAL_UNEVEN;
    const double wanted = is_uneven ? size_for_uneven(dealer, hand, share) : size_to_learn(dealer, hand, share);
    const double most = lesser(GROWTH * (double)range_size(hand->piece), (double)(SIZE_MAX / 4));
    const size_t size = larger(dealer->least, (size_t)lesser(wanted, most));
    /* The nearest power of two is likely to be whole waves of blocks. */
    return is_uneven ? power_of_two_down(size + size / 3) : size;
}

item_range dealer_next(item_dealer *dealer, size_t member, double now)
{
    dealt_hand *hand = &dealer->hands[member];
    const bool was_first = hand->speed == 0;
    hand->speed = speed_bound(hand, now);
    hand->started = now;
    const double others = speed_of_others(dealer, member, now);
    const size_t left = range_size(dealer->left);
    /* A first piece may have compiled, so it counts against a member only near the end. */
    const double patience = was_first ? GROWTH : 1;
    const bool would_finish_last =
        others > hand->speed && (double)smaller(dealer->least, left) * others > patience * (double)left * hand->speed;
    if (left == 0 || would_finish_last)
        dealer_drop(dealer, member);
    else
        hand->piece = take(dealer, others > 0 ? next_size(dealer, hand, others) : left);
    return hand->piece;
}

item_range dealer_drop(item_dealer *dealer, size_t member)
{
    const item_range piece = dealer->hands[member].piece;
    dealer->hands[member].piece = (item_range){0, 0};
    return piece;
}

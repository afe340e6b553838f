/* A reduction across a team: each chunk's value comes to the host, where they are combined. */
#ifndef FERRY_MULTI_TALLY_H
#define FERRY_MULTI_TALLY_H

#include <ferry.h>

/* One member's chunks. Zero has none. */
typedef struct {
    struct tally_cell *newest;
} tally_sheet;

/* A number in the widest type of its kind. */
typedef union {
    uint64_t natural;
    int64_t whole;
    double real;
} tally_number;

typedef struct {
    void *result; /* NULL if nothing is reduced */
    ferry_type type;
    ferry_operator op;
    tally_number total;
} team_tally;

/* On failure, sets an error that has no site. */
ferry_status tally_begin(team_tally *tally, void *result, ferry_type type, ferry_operator op);

/* Calls the work, and queues the download of its value if there is a reduction. */
ferry_status tally_work(ferry_site site, const team_tally *tally, tally_sheet *sheet, ferry_work *work,
                        ferry_chunk chunk, void *user);

/* Each empties the sheet, whose stream has been waited for. */
void tally_add(team_tally *tally, tally_sheet *sheet);
void tally_discard(tally_sheet *sheet);

void tally_store(const team_tally *tally);

#endif

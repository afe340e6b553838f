/* A reduction across a team. Each chunk writes one value, which is downloaded, and the host combines them. */
#ifndef FERRY_MULTI_REDUCTION_H
#define FERRY_MULTI_REDUCTION_H

#include <ferry.h>

/* The values of one member's chunks. Zero is empty. */
typedef struct {
    struct partial_result *newest;
} partial_results;

/* A number in the widest type of its kind. */
typedef union {
    uint64_t as_unsigned;
    int64_t as_signed;
    double as_double;
} reduction_number;

typedef struct {
    void *result; /* NULL if nothing is reduced */
    ferry_type type;
    ferry_operator op;
    reduction_number total;
} team_reduction;

/* On failure, sets an error that has no site. */
ferry_status reduction_begin(team_reduction *reduction, void *result, ferry_type type, ferry_operator op);

/* Calls the work, and queues the download of its value if there is a reduction. */
ferry_status reduction_run_work(ferry_site site, const team_reduction *reduction, partial_results *partials,
                                ferry_work *work, ferry_chunk chunk, void *user);

/* Both empty the list, whose stream must have been waited for. The first also adds its values to the total. */
void reduction_add(team_reduction *reduction, partial_results *partials);
void reduction_discard(partial_results *partials);

void reduction_store(const team_reduction *reduction);

#endif

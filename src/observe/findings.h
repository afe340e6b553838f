/* The rules that turn a profile into advice. All but the first go by counts and bytes, so they say the same on a CPU
 * in CI as on a GPU. */
#ifndef FERRY_OBSERVE_FINDINGS_H
#define FERRY_OBSERVE_FINDINGS_H

#include "base/text.h"
#include "observe/profile.h"

enum {
    FINDING_KINDS = FERRY_FINDING_MAPPED_REREAD + 1
};

/* What a rule is asked about. */
typedef struct {
    const account *site;
    const ferry_profile *figures; /* without their kernels and findings */
    bool transfers_longest;       /* of all the sites */
} evidence;

typedef struct {
    tally cost;
    text problem; /* the caller frees it */
    const char *remedy;
} verdict;

/* Whether the rule finds fault. If not, `found` is untouched. */
bool findings_judge(ferry_finding_kind kind, const evidence *facts, verdict *found);

#endif

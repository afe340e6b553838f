/* The rules that turn a profile into advice. All but the first use only counts and bytes, so they give the same result
 * on a CPU in CI as on a GPU. */
#ifndef FERRY_OBSERVE_FINDINGS_H
#define FERRY_OBSERVE_FINDINGS_H

#include "base/text.h"
#include "observe/profile.h"

enum {
    FINDING_KINDS = FERRY_FINDING_MAPPED_REREAD + 1
};

/* What a rule is asked about. */
typedef struct {
    const site_stats *site;
    const ferry_profile *figures; /* without their kernels and findings */
    bool transfers_longest;       /* no other site spent longer on transfers */
} rule_input;

typedef struct {
    counter cost;
    text problem; /* the caller frees it */
    const char *remedy;
} rule_result;

/* Returns whether the rule finds a problem. If not, `found` is unchanged. */
bool findings_apply_rule(ferry_finding_kind kind, const rule_input *input, rule_result *found);

#endif

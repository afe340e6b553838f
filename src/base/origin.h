/* On whose behalf this thread makes its calls. Ferry's upper layers queue work through the same calls as a user, and
 * mark it here, so that the profile and check mode do not blame the user for calls that Ferry made. */
#ifndef FERRY_BASE_ORIGIN_H
#define FERRY_BASE_ORIGIN_H

#include <stddef.h>

typedef enum {
    ORIGIN_USER,
    ORIGIN_STEP,     /* part of the user's call, on their data: an implicit copy, or an algorithm's kernel */
    ORIGIN_INTERNAL, /* what the user has no say in: chunks, halos, measurements and trials */
    ORIGIN_UNSEEN    /* what no listener is told of: the sandbox, and the builds of a self-test */
} origin_kind;

typedef struct {
    origin_kind kind;
    const char *call; /* a static name for what the user called, such as "ferry_sort"; NULL for ORIGIN_USER */
} call_origin;

call_origin origin_now(void);

/* Runs one statement, which must not jump out, with this origin. Inside another, the outer call keeps the name. */
#define WITH_ORIGIN(kind, call) \
    for (call_origin outer_ = origin_enter(kind, call), *once_ = &outer_; once_; origin_leave(outer_), once_ = NULL)

call_origin origin_enter(origin_kind kind, const char *call);
void origin_leave(call_origin outer);

#endif

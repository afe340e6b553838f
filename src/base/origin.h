/* Whose doing this thread's calls are. Ferry's upper layers queue work by the same calls as a user, and mark it here,
 * so that the profile and check mode blame nobody for a call that they did not make. */
#ifndef FERRY_BASE_ORIGIN_H
#define FERRY_BASE_ORIGIN_H

#include <stddef.h>

typedef enum {
    ORIGIN_USER,
    ORIGIN_STEP,     /* a step of the user's call, on the user's data: shipping, or an algorithm's kernel */
    ORIGIN_INTERNAL, /* what the user has no say in: chunks, halos, measurements and trials */
    ORIGIN_UNSEEN    /* what no listener hears of: the sandbox and the builds of an algorithm's proof */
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

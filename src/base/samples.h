/* The median of a few measurements. */
#ifndef FERRY_BASE_SAMPLES_H
#define FERRY_BASE_SAMPLES_H

#include <stddef.h>

enum {
    MOST_SAMPLES = 15
};

/* Zero is empty. */
typedef struct {
    size_t count;
    double sorted[MOST_SAMPLES];
} samples;

static inline void samples_add(samples *taken, double value)
{
    size_t place = taken->count++;
    for (; place > 0 && taken->sorted[place - 1] > value; place--)
        taken->sorted[place] = taken->sorted[place - 1];
    taken->sorted[place] = value;
}

/* The lower of two middle ones, since noise only adds time; zero if there are none. */
static inline double samples_median(const samples *taken)
{
    return taken->count > 0 ? taken->sorted[(taken->count - 1) / 2] : 0;
}

#endif

/* Reference arithmetic on the host, for elements of any number type. Self-tests compute their expected results with
 * it. */
#ifndef FERRY_ALGORITHMS_REFERENCE_H
#define FERRY_ALGORITHMS_REFERENCE_H

#include <ferry/reduce.h>

/* An integer is `whole`, with its sign extended, and roughly `real`. Any other number is `real` alone. */
typedef struct {
    uint64_t whole;
    double real;
} reference_number;

typedef struct {
    ferry_type type;
    size_t count;
    void *elements;
} reference_array;

static inline reference_number reference_of(int64_t value)
{
    return (reference_number){(uint64_t)value, (double)value};
}

/* The same irregular bits for an index on every run. */
uint64_t reference_noise(uint64_t index);

/* Past the end, the first does nothing and the second gives 0. An integer wraps. */
void reference_set(const reference_array *array, size_t index, reference_number value);
reference_number reference_get(const reference_array *array, size_t index);

/* Whether `b` replaces `a` as the minimum or the maximum. */
bool reference_beats(ferry_type type, ferry_operator op, reference_number b, reference_number a);
reference_number reference_combine(ferry_type type, ferry_operator op, reference_number a, reference_number b);
/* Integers must be equal. */
bool reference_are_near(ferry_type type, reference_number a, reference_number b, double tolerance);

typedef struct {
    char digits[32];
} reference_text;

reference_text reference_format(ferry_type type, reference_number value);

#endif

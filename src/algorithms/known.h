/* The host's arithmetic on elements of any number type, for the answers that proofs expect. */
#ifndef FERRY_ALGORITHMS_KNOWN_H
#define FERRY_ALGORITHMS_KNOWN_H

#include <ferry/reduce.h>

/* An integer is `whole`, with its sign extended, and roughly `real`. Any other number is `real` alone. */
typedef struct {
    uint64_t whole;
    double real;
} known_number;

typedef struct {
    ferry_type type;
    size_t count;
    void *elements;
} known_array;

static inline known_number known_of(int64_t value)
{
    return (known_number){(uint64_t)value, (double)value};
}

/* The same irregular bits for an index on every run. */
uint64_t known_noise(uint64_t index);

/* Past the end, the first does nothing and the second gives 0. An integer wraps. */
void known_set(const known_array *array, size_t index, known_number value);
known_number known_get(const known_array *array, size_t index);

/* Whether `b` replaces `a` as the minimum or the maximum. */
bool known_beats(ferry_type type, ferry_operator op, known_number b, known_number a);
known_number known_combine(ferry_type type, ferry_operator op, known_number a, known_number b);
/* Integers must be equal. */
bool known_are_near(ferry_type type, known_number a, known_number b, double tolerance);

typedef struct {
    char digits[32];
} known_words;

known_words known_in_words(ferry_type type, known_number value);

#endif

/* The one store of what tuning chose: values for a program's macros and blocks for its kernels, or the parameters of a
 * family of the kernel library.
 *
 * A program's are remembered under the source and options that the user gave, which is what they were checked with. So
 * a build that sets a tuned macro itself is another program, and gets none of them. */
#ifndef FERRY_PROGRAM_TUNING_RESULTS_H
#define FERRY_PROGRAM_TUNING_RESULTS_H

#include "base/hash.h"
#include "base/text.h"

#include <ferry/launch.h>

enum {
    TUNING_RESULTS_BYTES = 4096,
    TUNED_SIDE_BITS = 16
};

/* Lines of text. Both kinds are told apart by their first word, and named by their second:
 *     #define NAME VALUE
 *     block KERNEL DIMENSIONS X Y Z */
typedef struct {
    char lines[TUNING_RESULTS_BYTES];
} tuning_results;

/* A block and the dimensions of the grids that it is for, in one word that a launch reads without a lock. 0 is none. */
typedef uint64_t tuned_block;

static inline tuned_block tuned_block_of(size_t dimensions, const size_t sides[3])
{
    return (((tuned_block)dimensions << TUNED_SIDE_BITS | sides[2]) << TUNED_SIDE_BITS | sides[1]) << TUNED_SIDE_BITS |
           sides[0];
}

/* Field 3 is the dimensions. */
static inline size_t tuned_block_field(tuned_block tuned, unsigned field)
{
    return (size_t)(tuned >> (field * TUNED_SIDE_BITS)) & UINT16_MAX;
}

digest tuning_results_identity(const char *code, const char *options);

/* Empty if there are none. */
void tuning_results_recall(ferry_device *device, const digest *identity, tuning_results *found);
ferry_status tuning_results_remember(ferry_device *device, const digest *identity, const tuning_results *chosen);

/* A NULL value, or no block, removes the line. Each fails if there is no room. */
ferry_status tuning_results_set_macro(tuning_results *chosen, const char *name, const char *value);
ferry_status tuning_results_set_block(tuning_results *chosen, const char *kernel, tuned_block tuned);

typedef struct {
    char name[64];
    char value[32];
} tuned_macro;

/* Reads the next macro that fits from `*cursor`, which starts at the lines. False after the last. */
bool tuning_results_next_macro(const char **cursor, tuned_macro *macro);

tuned_block tuning_results_block(const tuning_results *chosen, const char *kernel);
/* Adds the macros as lines of source, and returns how many. */
size_t tuning_results_write_macros(const tuning_results *chosen, text *source);
/* Adds them as -D options. */
void tuning_results_write_options(const tuning_results *chosen, text *options);

#endif

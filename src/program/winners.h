/* The one store of what tuning chose: values for a program's macros and blocks for its kernels, or the parameters of a
 * family of the kernel library.
 *
 * A program's are remembered under the source and options that the user gave, which is what they were checked with. So
 * a build that sets a tuned macro itself is another program, and gets none of them. */
#ifndef FERRY_PROGRAM_WINNERS_H
#define FERRY_PROGRAM_WINNERS_H

#include "base/hash.h"
#include "base/text.h"

#include <ferry/launch.h>

enum {
    WINNERS_BYTES = 4096,
    TUNED_SIDE_BITS = 16
};

/* Lines of text. Both kinds are told apart by their first word, and named by their second:
 *     #define NAME VALUE
 *     block KERNEL DIMENSIONS X Y Z */
typedef struct {
    char lines[WINNERS_BYTES];
} winners;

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

digest winners_identity(const char *code, const char *options);

/* Empty if there are none. */
void winners_recall(ferry_device *device, const digest *identity, winners *found);
ferry_status winners_remember(ferry_device *device, const digest *identity, const winners *chosen);

/* A NULL value, or no block, removes the line. Each fails if there is no room. */
ferry_status winners_set_macro(winners *chosen, const char *name, const char *value);
ferry_status winners_set_block(winners *chosen, const char *kernel, tuned_block tuned);

typedef struct {
    char name[64];
    char value[32];
} winners_macro;

/* Reads the next macro that fits from `*cursor`, which starts at the lines. False after the last. */
bool winners_next_macro(const char **cursor, winners_macro *macro);

tuned_block winners_block(const winners *chosen, const char *kernel);
/* Adds the macros as lines of source, and returns how many. */
size_t winners_write_macros(const winners *chosen, text *source);
/* Adds them as -D options. */
void winners_write_options(const winners *chosen, text *options);

#endif

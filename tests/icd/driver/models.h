/* Models: the limits of the kinds of hardware that the driver imitates. */
#ifndef FERRY_TESTS_ICD_MODELS_H
#define FERRY_TESTS_ICD_MODELS_H

#include <stdbool.h>
#include <stddef.h>

/* The same on every model. */
enum {
    MOST_ARGUMENT_BYTES = 1024,
    MOST_CONSTANT_POINTERS = 8
};

typedef struct {
    const char *word; /* in STRICT_ICD_DEVICES */
    const char *name;
    const char *platform; /* to take a row of Ferry's quirks; NULL for the strict driver's own name */
    const char *version;
    const char *extensions;
    bool shares_host_memory;
    size_t moved_private_bytes; /* of each thread, which its compiler puts into local memory that nothing else uses */
    unsigned compute_units;
    size_t memory_bytes;
    size_t largest_buffer;
    size_t local_bytes;
    size_t constant_bytes;
    size_t block_threads;
    size_t block_depth;
    size_t warp;
    size_t alignment;  /* of a sub-buffer, in bytes */
    size_t image_side; /* of the largest 2D image; 0 if it has no images */
} model;

/* NULL for an unknown word. */
const model *model_named(const char *word);
bool model_has(const model *limits, const char *extension);

#endif

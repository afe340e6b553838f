/* What a graph must leave in memory: its steps done one by one, to plain arrays, with no call of Ferry's. */
#ifndef FERRY_TESTS_PROPERTY_MODEL_H
#define FERRY_TESTS_PROPERTY_MODEL_H

#include "property/graph.h"

void model_apply(const step *done, unsigned char *const *arrays);

/* The step's own values: those of a fill, or its brief input. */
void model_values(const step *done, unsigned char *values, size_t bytes);
/* What the host does to its range. */
void model_scramble(const step *done, unsigned char *to);

/* Lists the steps that wrote an array, and marks those that wrote this byte. */
void model_print_history(const graph *plan, unsigned array, size_t byte);

#endif

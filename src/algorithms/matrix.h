/* An operand that is a batch of row-major matrices, with gaps that belong to the caller. */
#ifndef FERRY_ALGORITHMS_MATRIX_H
#define FERRY_ALGORITHMS_MATRIX_H

#include "algorithms/operand.h"

/* In elements. */
typedef struct {
    size_t rows, columns, pitch;
    size_t batches, batch_step;
} matrix_layout;

/* What the caller's options call a matrix, its pitch and its batch step. */
typedef struct {
    const char *matrix, *pitch, *batch_step;
} matrix_names;

typedef struct {
    operand span;         /* from the first element to the last */
    matrix_layout given;  /* in the caller's memory */
    matrix_layout layout; /* where kernels find it */
} matrix;

/* A public call on a batch. Only a product has the factors. */
typedef struct {
    size_t count;
    double alpha, beta;
    const void *options;
} batched_call;

/* As operand_check. Also refuses a pitch that is shorter than a row, and outputs of a batch that overlap each other.
 * A pitch of 0 is one row. */
matrix matrix_check(job *work, matrix_names names, const void *pointer, ferry_type type, matrix_layout layout,
                    operand_use use);
/* A temporary one without gaps. */
matrix matrix_scratch(job *work, size_t element_bytes, size_t rows, size_t columns, size_t batches);

/* Refuses two that share an element. They may lie in each other's gaps. */
bool matrix_check_apart(job *work, const matrix *a, const matrix *b);

/* As operand_ship and operand_return, but the gaps stay behind. */
void matrix_ship(job *work, matrix *array);
void matrix_return(job *work, const matrix *array);
/* Ships an input even if kernels could use it where it is, so that they may overwrite the original. */
void matrix_set_aside(job *work, matrix *array);

/* Whether every row starts and ends at a multiple of `elements`, once shipped. */
bool matrix_is_aligned(const matrix *array, size_t elements);
/* The launch argument of a kernel that writes every element, and reads them first if `reads`. */
ferry_arg matrix_output(const matrix *array, bool reads);

#endif

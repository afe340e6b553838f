/* The operator of a reduction or scan: the host's side of cl/kernels/operator.h. */
#ifndef FERRY_ALGORITHMS_OPERATOR_H
#define FERRY_ALGORITHMS_OPERATOR_H

#include "algorithms/expression.h"

typedef struct {
    ferry_type type;
    ferry_operator op;
    const char *combine; /* the caller's, or NULL */
    const char *identity;
} operator_choice;

/* For a set of the operators on the ten plain types. The caller's own counts as a sum. */
static inline uint32_t operator_bit(const operator_choice *choice)
{
    return (uint32_t)1 << ((choice->type - FERRY_I8) * (FERRY_OP_MAX + 1) + choice->op);
}

/* The two parameters of the caller's operator. */
const expression_parameter *operator_operands(ferry_type type);
/* In OpenCL C, of an operator that is not the caller's. */
const char *operator_identity(const operator_choice *choice);

/* Checks the choice, and adds the caller's expressions, if any, to the header. */
void operator_generate(job *work, const operator_choice *choice, expression_header *header);
/* For a choice that has been checked. */
void operator_define(variant *source, const operator_choice *choice);

#endif

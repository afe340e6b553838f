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

/* The two parameters of the caller's operator. */
const expression_parameter *operator_operands(ferry_type type);
/* In OpenCL C, of an operator that is not the caller's. */
const char *operator_identity(const operator_choice *choice);

/* Checks the choice, and adds the caller's expressions, if any, to the header. */
void operator_generate(job *work, const operator_choice *choice, expression_header *header);
/* For a choice that has been checked. */
void operator_define(variant *source, const operator_choice *choice);

#endif

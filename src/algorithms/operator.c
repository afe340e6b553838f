#include "algorithms/operator.h"

#include "algorithms/types.h"
#include "base/numbers.h"

static const struct {
    const char *lowest, *highest;
} types[] = {
    [FERRY_I8] = {"CHAR_MIN", "CHAR_MAX"},   [FERRY_U8] = {"0", "UCHAR_MAX"},
    [FERRY_I16] = {"SHRT_MIN", "SHRT_MAX"},  [FERRY_U16] = {"0", "USHRT_MAX"},
    [FERRY_I32] = {"INT_MIN", "INT_MAX"},    [FERRY_U32] = {"0", "UINT_MAX"},
    [FERRY_I64] = {"LONG_MIN", "LONG_MAX"},  [FERRY_U64] = {"0", "ULONG_MAX"},
    [FERRY_F32] = {"-INFINITY", "INFINITY"}, [FERRY_F64] = {"-INFINITY", "INFINITY"},
};

const expression_parameter *operator_operands(ferry_type type)
{
#define OPERANDS(T) [T] = { {.name = "a", .type = (T)}, {.name = "b", .type = (T)} }
    static const expression_parameter operands[][2] = {
        OPERANDS(FERRY_I8),  OPERANDS(FERRY_U8),  OPERANDS(FERRY_I16), OPERANDS(FERRY_U16), OPERANDS(FERRY_I32),
        OPERANDS(FERRY_U32), OPERANDS(FERRY_I64), OPERANDS(FERRY_U64), OPERANDS(FERRY_F32), OPERANDS(FERRY_F64)};
    return operands[(size_t)type < COUNT_OF(operands) ? type : FERRY_UNTYPED];
}

const char *operator_identity(const operator_choice *choice)
{
    return choice->op == FERRY_OP_MIN   ? types[choice->type].highest
           : choice->op == FERRY_OP_MAX ? types[choice->type].lowest
                                        : "0";
}

void operator_generate(job *work, const operator_choice *choice, expression_header *header)
{
    if ((unsigned)choice->op > FERRY_OP_MAX)
        job_refuse(work, FERRY_ERR_INVALID, "'op' is %d, which is not a ferry_operator.", (int)choice->op);
    if (!choice->combine && !choice->identity)
        return;
    if (choice->op != FERRY_OP_SUM)
        job_refuse(work, FERRY_ERR_INVALID, "'op' is set, and so is 'combine' or 'identity'. Give one operator.");
    if (!choice->combine || !choice->identity)
        job_refuse(work, FERRY_ERR_INVALID,
                   "'combine' and 'identity' go together, as in .combine = \"a * b\", .identity = \"1\".");
    const ferry_type type = choice->type;
    expression_add(work, header, "operator", choice->combine, type, "ferry_combine", operator_operands(choice->type),
                   2);
    expression_add(work, header, "identity", choice->identity, type, "ferry_identity", NULL, 0);
}

void operator_define(variant *source, const operator_choice *choice)
{
    variant_define(source, "ACCUMULATOR", ferry_type_name(choice->type));
    variant_define(source, "BITS", ferry_type_name(type_of_bits(ferry_type_size(choice->type))));
    variant_define_number(source, "IS_FLOAT", type_is_real(choice->type));
    if (choice->combine) {
        variant_define(source, "OPERATOR_USER", "1");
        return;
    }
    static const char *const names[] = {
        [FERRY_OP_SUM] = "OPERATOR_SUM", [FERRY_OP_MIN] = "OPERATOR_MIN", [FERRY_OP_MAX] = "OPERATOR_MAX"};
    variant_define(source, names[choice->op], "1");
    variant_define(source, "IDENTITY", operator_identity(choice));
}

/* Reductions into the types that no accumulator has. Each reduces into scratch memory, in floats or part by part, and a
 * map then stores the results. */
#include "algorithms/catalogue.h"
#include "algorithms/reduction.h"
#include "algorithms/types.h"

static const void *reduce_into_scratch(job *work, ferry_reduce_options call, const char *expression, size_t count)
{
    call.struct_size = sizeof call;
    call.in_type = inputs_of_reduction(&call).in_type;
    call.type = type_computed(type_of_parts(call.type));
    call.expression = expression;
    call.out = operand_scratch(work, ferry_type_size(call.type), count).address;
    algorithm_step(work, &reduce_algorithm, &call);
    return call.out;
}

static ferry_input reduce_part(job *work, const ferry_reduce_options *call, const char *function, size_t count)
{
    text part = {0};
    /* The sum gives an integer the result's precision. */
    text_format(&part, "%s(cadd((%s), (%s)0))", function, inputs_of_reduction(call).expression,
                ferry_type_name(type_of_parts(call->type)));
    if (part.failed)
        job_refuse(work, FERRY_ERR_OUT_OF_MEMORY, "the host is out of memory");
    const void *sums = reduce_into_scratch(work, *call, text_view(&part), count);
    text_free(&part);
    return ferry_array_of(function, type_of_parts(call->type), sums);
}

void reduce_widened(job *work, const ferry_reduce_options *call, size_t count)
{
    ferry_map_options store = {.struct_size = sizeof store, .out = call->out, .type = call->type, .count = count};
    if (type_is_narrow(call->type)) {
        store.in = reduce_into_scratch(work, *call, call->expression, count);
        store.in_type = FERRY_F32;
    } else {
        store.inputs[0] = reduce_part(work, call, "creal", count);
        store.inputs[1] = reduce_part(work, call, "cimag", count);
        store.expression = "cmplx(creal, cimag)";
    }
    if (call->out)
        algorithm_step(work, &map_algorithm, &store);
}

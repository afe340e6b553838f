/* ferry_evaluate: several outputs and reductions in one pass. It checks the call and hands it to fusion/ as a single
 * statement. */
#include "algorithms/catalogue.h"
#include "algorithms/fusion/fused.h"
#include "algorithms/self_tests/self_tests.h"
#include "algorithms/types.h"

static const char *const output_names[FERRY_MAX_OUTPUTS] = {"outputs[0]", "outputs[1]", "outputs[2]", "outputs[3]",
                                                            "outputs[4]", "outputs[5]", "outputs[6]", "outputs[7]"};

static bool check_type(job *work, const char *name, ferry_type type)
{
    if (type == FERRY_UNTYPED || type == FERRY_STRUCT || type == FERRY_POINTERS_)
        return job_refuse(work, FERRY_ERR_INVALID,
                          "'%s' has no number type. Cast it, or give the type with ferry_output_of.", name);
    return job_check_number_type(work, name, type);
}

static void check_expression(job *work, const input_set *inputs, const char *words)
{
    codegen_key key;
    codegen_key_begin(&key, CODEGEN_CHECKED);
    codegen_key_add_text(&key, words ? words : "");
    inputs_add_to_key(inputs, &key);
    if (!codegen_cache_find(work->library, &key) &&
        expression_check(work, "expression", words, inputs->parameters, inputs->count + 1))
        codegen_cache_add(work->library, &key, "", 1);
}

static void add_output(job *work, statement *said, const ferry_output *given, const char *name, operand *places)
{
    static const ferry_operator operators[] = {[FERRY_OUTPUT_MIN] = FERRY_OP_MIN, [FERRY_OUTPUT_MAX] = FERRY_OP_MAX};
    if (given->kind < FERRY_OUTPUT_ARRAY || given->kind > FERRY_OUTPUT_MAX)
        job_refuse(work, FERRY_ERR_INVALID, "'%s' is of no known kind. Make it with ferry_to_array or ferry_to_sum.",
                   name);
    if (!job_ok(work) || !check_type(work, name, given->type))
        return;
    const bool reduces = given->kind != FERRY_OUTPUT_ARRAY;
    operand *place = &places[said->output_count];
    *place = operand_check(work, name, given->pointer, given->type, reduces ? 1 : said->count, OPERAND_WRITE);
    inputs_check_output(work, &said->inputs, place, !reduces);
    for (const operand *earlier = places; earlier < place; earlier++)
        operand_check_apart(work, earlier, place);
    check_expression(work, &said->inputs, given->expression);
    said->outputs[said->output_count++] = (statement_output){
        given->pointer, given->expression, reduces, {.type = given->type, .op = operators[given->kind]}};
}

static void queue_evaluate(job *work, const void *options)
{
    ferry_evaluate_options call;
    if (!job_read_options(work, &call, sizeof call, options))
        return;
    statement said = {.site = work->site, .call = work->name, .count = call.count};
    inputs_check(work, &said.inputs, &(input_options){.named = call.inputs, .count = call.count});
    for (size_t slot = 0; slot < said.inputs.count; slot++)
        job_check_number_type(work, said.inputs.parameters[slot].name, said.inputs.parameters[slot].type);
    operand places[FERRY_MAX_OUTPUTS];
    bool reduces = false;
    for (size_t k = 0; k < FERRY_MAX_OUTPUTS; k++) {
        const ferry_output *given = &call.outputs[k];
        if (given->kind != FERRY_OUTPUT_NONE || given->pointer || given->expression)
            add_output(work, &said, given, output_names[k], places);
        reduces |= given->kind > FERRY_OUTPUT_ARRAY;
    }
    if (said.output_count == 0)
        job_refuse(work, FERRY_ERR_INVALID, "it has no outputs. Give some, such as ferry_to_array(y, \"2 * x\").");
    if (!job_ok(work) || (call.count == 0 && !reduces))
        return;
    const size_t start = statement_begin(work);
    fused_queue(work, &(fused_call){.statements = &said, .count = 1});
    statement_describe(work, start, &said);
}

ferry_status ferry_evaluate_at(ferry_site site, ferry_stream *stream, const ferry_evaluate_options *options)
{
    static const algorithm evaluate_algorithm = {
        .name = "fused", .queue = queue_evaluate, .self_test = self_test_of_fused};
    return algorithm_call(&evaluate_algorithm, site, stream, "ferry_evaluate", options);
}

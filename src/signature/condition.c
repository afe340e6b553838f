/* For ferry_replay_while: kernels that do nothing unless a word in device memory is set, so that the host can queue
 * passes before it knows whether they are to run. */
#include "signature/rewrite.h"

#include "signature/item_writer.h"

/* Every thread reads the same word, so all of a block return or none, and no barrier is left waiting. */
static void add_condition(item_writer *state, const declaration *defined, const kernel_signature *kernel)
{
    if (kernel->parameter_count == 0)
        return;
    write_up_to(state, state->program->items[defined->list].partner);
    text_add(state->writer.code,
             ", __global const unsigned int *__ferry_condition, __global unsigned int *__ferry_latch, "
             "unsigned int __ferry_latches");
    write_past_brace(state, defined->body);
    text_add(state->writer.code, "if (!ferry_goes_on(__ferry_condition, __ferry_latch, __ferry_latches)) return; ");
}

void condition_add(const outline *program, const signature_list *signatures, text *rewritten)
{
    text_add(rewritten, "#include <ferry/kernels/condition.h>\n");
    write_changing_kernels(program, signatures, add_condition, rewritten);
}

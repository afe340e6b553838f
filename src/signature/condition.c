#include "signature/condition.h"

#include "signature/item_writer.h"

#define LAST_PARAMETER "ferry_latches"

/* Every thread reads the same word, so all of a block return or none, and no barrier is left waiting. */
static void add_condition(item_writer *state, const declaration *defined, const kernel_signature *kernel)
{
    if (kernel->parameter_count == 0)
        return;
    write_up_to(state, state->program->items[defined->list].partner);
    text_add(state->writer.code, ", __global const unsigned int *ferry_condition, __global unsigned int *ferry_latch, "
                                 "unsigned int " LAST_PARAMETER);
    write_past_brace(state, defined->body);
    text_add(state->writer.code, "if (!ferry_goes_on(ferry_condition, ferry_latch, " LAST_PARAMETER ")) return; ");
}

void condition_add(const outline *program, const signature_list *signatures, text *rewritten)
{
    text_add(rewritten, "#include <ferry/kernels/condition.h>\n");
    write_changing_kernels(program, signatures, add_condition, rewritten);
}

bool condition_is_in(const kernel_signature *kernel)
{
    return kernel->parameter_count > 0 &&
           strcmp(kernel->parameters[kernel->parameter_count - 1].described.name, LAST_PARAMETER) == 0;
}

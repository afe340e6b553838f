/* Instrumented builds of a program, for check mode, for ferry_replay_while and for a fault of pocl's.
 *
 * The source is preprocessed, each kernel is changed, and the result is built as a second
 * program. A launch then runs the instrumented kernel in place of the user's. */
#include "base/log.h"
#include "program/compiler.h"
#include "program/contents.h"
#include "signature/rewrite.h"

#include <stdlib.h>

static void write_swapped(const outline *program, unsigned axis, text *rewritten)
{
    text_format(rewritten, "#define FERRY_SWAPPED_AXIS %u\n#include <ferry/kernels/swapped_axes.h>\n", axis);
    rewrite_kernels(program, (rewriting){0}, rewritten);
}

static void swap_x_and_y(const outline *program, const signature_list *signatures, text *rewritten)
{
    (void)signatures;
    write_swapped(program, 1, rewritten);
}

static void swap_x_and_z(const outline *program, const signature_list *signatures, text *rewritten)
{
    (void)signatures;
    write_swapped(program, 2, rewritten);
}

static const struct {
    void (*rewrite)(const outline *program, const signature_list *signatures, text *rewritten);
    const char *without;
    bool keeps_parameters; /* otherwise a kernel that has gained none was left as it is */
} recipes[INSTRUMENTATIONS] = {
    [INSTRUMENT_WITH_LOCAL_GUARDS] = {local_guards_add, "its local memory is not checked", false},
    [INSTRUMENT_WITH_CONDITION] = {condition_add, "each pass of ferry_replay_while waits for the host", false},
    [INSTRUMENT_WITH_Y_AS_X] = {swap_x_and_y, "this driver may run a narrow block's first thread twice", true},
    [INSTRUMENT_WITH_Z_AS_X] = {swap_x_and_z, "this driver may run a narrow block's first thread twice", true},
};

/* The kernels that may be changed, as copies whose members stay the program's. Free the array either way. */
static ferry_status choose_kernels(const ferry_program *program, instrumentation kind, signature_list *chosen)
{
    const signature_list *all = &program->plain.signatures;
    const bool avoids_barriers =
        kind == INSTRUMENT_WITH_CONDITION && program->compiler.device->quirks->mishandles_early_returns;
    *chosen = (signature_list){malloc(all->count * sizeof *all->kernels), 0};
    if (!chosen->kernels)
        return error_out_of_host_memory();
    for (size_t i = 0; i < all->count; i++) {
        if (!avoids_barriers || !all->kernels[i].traits.may_have_barriers)
            chosen->kernels[chosen->count++] = all->kernels[i];
    }
    return FERRY_OK;
}

static ferry_status build_instrumented(ferry_program *program, instrumentation kind)
{
    predefined known = {0};
    outline read = {0};
    signature_list chosen = {0};
    text code = {0};
    compiler_macros_recall(&program->compiler, &known);
    ferry_status status = outline_exactly(&program->compiler, text_view(&program->code), &known, &read);
    if (status == FERRY_OK && read.doubt)
        status = error_set(FERRY_ERR_BUILD, "%s", read.doubt);
    if (status == FERRY_OK)
        status = choose_kernels(program, kind, &chosen);
    if (status == FERRY_OK && chosen.count > 0) {
        recipes[kind].rewrite(&read, &chosen, &code);
        status = code.failed ? error_out_of_host_memory() : FERRY_OK;
    }
    if (status == FERRY_OK && chosen.count > 0) {
        program->instrumented[kind].program =
            ferry_build_text_at(FERRY_NOWHERE, program->compiler.device, text_view(&code), program->compiler.options);
        status = program->instrumented[kind].program ? FERRY_OK : ferry_last_status();
    }
    free(chosen.kernels);
    text_free(&code);
    outline_free(&read);
    predefined_free(&known);
    return status;
}

ferry_kernel *kernel_instrumented(const ferry_kernel *kernel, instrumentation kind)
{
    ferry_program *program = kernel->program;
    /* A second program would have variables of its own. */
    if (program->module.words || kernel->signature->traits.keeps_state)
        return NULL;
    os_lock(&program->variants_lock);
    if (!program->instrumented[kind].was_tried) {
        failure *earlier = error_capture();
        if (build_instrumented(program, kind) != FERRY_OK)
            log_line(FERRY_LOG_WARN, "%s cannot be rewritten, so %s: %s", program->info.name, recipes[kind].without,
                     ferry_last_error());
        error_restore(earlier);
        program->instrumented[kind].was_tried = true;
    }
    os_unlock(&program->variants_lock);
    const ferry_program *instrumented = program->instrumented[kind].program;
    const kernel_signature *found =
        instrumented ? signatures_find(&instrumented->plain.signatures, kernel->info.name) : NULL;
    return found && (recipes[kind].keeps_parameters || found->parameter_count > kernel->info.parameter_count)
               ? instrumented->kernels[found - instrumented->plain.signatures.kernels]
               : NULL;
}

bool instrumented_takes_block(const ferry_kernel *instrumented, const ferry_kernel *kernel, const ferry_grid *grid)
{
    return instrumented->info.max_block_threads >= kernel->info.max_block_threads ||
           grid->block[0] * grid->block[1] * grid->block[2] <= instrumented->info.max_block_threads;
}

/* For check mode: the twin of a program in which kernels guard their `local` parameters. */
#include "base/log.h"
#include "program/compiler_macros.h"
#include "program/contents.h"
#include "signature/local_guards.h"

static ferry_status build_guarded(ferry_program *program)
{
    predefined known = {0};
    outline read = {0};
    text code = {0};
    compiler_macros_recall(&program->compiler, &known);
    ferry_status status = outline_exactly(&program->compiler, text_view(&program->code), &known, &read);
    if (status == FERRY_OK && read.doubt)
        status = error_set(FERRY_ERR_BUILD, "%s", read.doubt);
    if (status == FERRY_OK) {
        local_guards_add(&read, &program->plain.signatures, &code);
        status = code.failed ? error_out_of_host_memory() : FERRY_OK;
    }
    if (status == FERRY_OK) {
        program->guarded =
            ferry_build_text_at(FERRY_NOWHERE, program->compiler.device, text_view(&code), program->compiler.options);
        status = program->guarded ? FERRY_OK : ferry_last_status();
    }
    text_free(&code);
    outline_free(&read);
    predefined_free(&known);
    return status;
}

ferry_kernel *kernel_with_local_guards(const ferry_kernel *kernel)
{
    ferry_program *program = kernel->program;
    /* The twin would have variables of its own. */
    if (program->module.words || kernel->signature->conduct.keeps_state)
        return NULL;
    os_lock(&program->variants_lock);
    if (!program->guards_were_tried) {
        failure *earlier = error_capture();
        if (build_guarded(program) != FERRY_OK)
            log_line(FERRY_LOG_WARN, "the local memory of %s is not checked: %s", program->info.name,
                     ferry_last_error());
        error_restore(earlier);
        program->guards_were_tried = true;
    }
    os_unlock(&program->variants_lock);
    const signature_list *twins = program->guarded ? &program->guarded->plain.signatures : NULL;
    const kernel_signature *twin = twins ? signatures_find(twins, kernel->info.name) : NULL;
    return twin && local_guards_are_in(twin) ? program->guarded->kernels[twin - twins->kernels] : NULL;
}

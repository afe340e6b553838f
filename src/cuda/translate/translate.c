#include "cuda/translate/translate.h"

#include "cuda/translate/passes.h"
#include "cuda/translate/prelude.h"
#include "cuda/translate/variables.h"
#include "cuda/translate/writer.h"

#include <ctype.h>

static const char *join_prelude(translator *state)
{
    text prelude = {0};
    for (const ferry_header *file = prelude_files; file->name; file++)
        text_format(&prelude, "%s\n", file->text);
    return arena_keep(state->memory, &prelude);
}

/* The suffix keeps a kernel that is called `step` or `kernel` apart from OpenCL's own words. */
static const char *name_kernel(translator *state, LLVMValueRef function, const cuda_kernel *earlier, size_t count)
{
    text stem = {0};
    for (const char *letter = plain_name(state, function); *letter; letter++)
        text_format(&stem, "%c", isalnum((unsigned char)*letter) ? *letter : '_');
    const char *name = arena_format(state->memory, "%s_cu", arena_keep(state->memory, &stem));
    for (size_t i = 0; i < count; i++)
        if (strcmp(earlier[i].name, name) == 0)
            return arena_format(state->memory, "%s%zu", name, count);
    return name;
}

static cuda_module translate_module(translator *state)
{
    cuda_module module = {.prelude = join_prelude(state)};
    simplify_module(state);
    lay_out_variables(state, &module);

    size_t count = 0;
    EACH_FUNCTION (function, state->module)
        count += is_kernel(function);
    cuda_kernel *kernels = ARENA_ARRAY(state->memory, cuda_kernel, count);
    EACH_FUNCTION (function, state->module) {
        if (!is_kernel(function))
            continue;
        const char *name = name_kernel(state, function, kernels, module.kernel_count);
        kernels[module.kernel_count++] = write_kernel(state, function, name);
    }
    module.kernels = kernels;
    return module;
}

cuda_translation cuda_translate(const cuda_translation_request *request)
{
    translator state = {.memory = arena_new(), .header_folder = request->header_folder, .context = LLVMContextCreate()};
    state.builder = LLVMCreateBuilderInContext(state.context);
    cuda_translation result = {.memory = state.memory};
    if (load_module(&state, request->bitcode_files, request->file_count))
        result.module = translate_module(&state);
    else if (!state.errors.length)
        text_add(&state.errors, "error: there is no device code to translate\n");
    if (state.errors.length || state.errors.failed)
        result = (cuda_translation){.errors = arena_keep(state.memory, &state.errors), .memory = state.memory};

    LLVMDisposeBuilder(state.builder);
    LLVMDisposeTargetMachine(state.machine);
    LLVMContextDispose(state.context);
    return result;
}

void cuda_translation_free(cuda_translation *translation)
{
    arena_free(translation->memory);
    *translation = (cuda_translation){0};
}

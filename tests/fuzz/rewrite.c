/* The preprocessor, the outline and all that is made from it. */
#include "signature/rewrite.h"
#include "fuzz.h"
#include "signature/analyses.h"

static parameter_signature parameter(const char *name, ferry_parameter_kind kind)
{
    return (parameter_signature){.described = {.name = name, .declaration = name, .kind = kind}};
}

static bool read_outline(const char *code, outline *program)
{
    predefined known = {0};
    predefined_parse(&known, "+defined __A\n+__A > 1\n");
    const bool is_read = preprocess(code, &known, &program->expanded) == FERRY_OK && outline_read(program) == FERRY_OK;
    predefined_free(&known);
    return is_read;
}

/* What was preprocessed has nothing left to expand, so reading it again gives the same tokens. */
static void check_unchanged(const outline *program)
{
    text written = {0};
    rewrite_kernels(program, (rewriting){0}, &written);
    outline again = {0};
    HOLDS(!written.failed);
    if (read_outline(text_view(&written), &again) && !again.doubt) {
        HOLDS(again.end == program->end);
        for (uint32_t place = program->first; place < program->end; place++)
            HOLDS(outline_is(&again, place, outline_spelling(program, place)));
    }
    outline_free(&again);
    text_free(&written);
}

static void check_kernels(const outline *program)
{
    parameter_signature parameters[] = {
        parameter("x", FERRY_PARAMETER_GLOBAL),
        parameter("t", FERRY_PARAMETER_LOCAL),
        parameter("y", FERRY_PARAMETER_CONSTANT),
    };
    kernel_signature kernels[] = {
        {.name = "f", .parameters = parameters, .parameter_count = 1},
        {.name = "g", .parameters = parameters, .parameter_count = 3},
    };
    signature_list signatures = {kernels, 2};
    HOLDS(traits_read(program, &signatures) == FERRY_OK);
    HOLDS(divergence_read(program, &signatures) == FERRY_OK);
    const size_t alignment = kernels[0].traits.alignment;
    HOLDS(alignment > 0 && (alignment & (alignment - 1)) == 0);
    HOLDS(!program->doubt || kernels[0].traits.may_drop_const);
    if (program->doubt)
        return;
    text rewritten = {0};
    rewrite_kernels(program, (rewriting){.adds_dummies = true, .with_offsets = &signatures}, &rewritten);
    HOLDS(!rewritten.failed);
    text_free(&rewritten);
    check_unchanged(program);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    char *code = string_of(data, size);
    outline program = {0};
    if (read_outline(code, &program))
        check_kernels(&program);
    outline_free(&program);
    free(code);
    return 0;
}

/* The rewriter keeps every line's number, and changes nothing where it has no kernel to change. */
#include "signature/rewrite.h"
#include "fuzz.h"
#include "signature/alignment.h"

static parameter_signature parameter(const char *name, ferry_parameter_kind kind)
{
    return (parameter_signature){.described = {.name = name, .declaration = name, .kind = kind}};
}

static void check_offsets(const char *code, bool wanted)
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
    bool chosen[] = {wanted, wanted};
    text rewritten = {0};
    rewrite_with_offsets(code, &(signature_list){kernels, 2}, chosen, &rewritten);
    HOLDS(!rewritten.failed && count_lines(text_view(&rewritten)) == count_lines(code));
    HOLDS(wanted || strcmp(text_view(&rewritten), code) == 0);
    HOLDS(!(chosen[0] || chosen[1]) || strstr(text_view(&rewritten), "ferry_offset_0") != NULL);
    text_free(&rewritten);
}

static void check_fillers(const char *code)
{
    signature_list bare;
    HOLDS(rewrite_find_bare_kernels(code, &bare) == FERRY_OK);
    text rewritten = {0};
    rewrite_with_fillers(code, &bare, FILL_WRITTEN_OUT, &rewritten);
    HOLDS(!rewritten.failed && count_lines(text_view(&rewritten)) == count_lines(code));
    HOLDS(bare.count > 0 || strcmp(text_view(&rewritten), code) == 0);
    text_free(&rewritten);
    signatures_free(&bare);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    char *code = string_of(data, size);
    check_offsets(code, true);
    check_offsets(code, false);
    check_fillers(code);
    const size_t alignment = alignment_assumed_by(code);
    /* A backslash, or its trigraph, may split the macro's name over lines. */
    const bool may_opt_out = strstr(code, "FERRY_TESTS_ALIGNMENT_") || strchr(code, '\\') || strstr(code, "?\?/");
    HOLDS(alignment >= LEAST_ALIGNMENT || (alignment == TESTED_ALIGNMENT && may_opt_out));
    HOLDS((alignment & (alignment - 1)) == 0);
    free(code);
    return 0;
}

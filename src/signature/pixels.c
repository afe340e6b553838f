/* Which of the built-in functions a kernel uses on each image. Any but those of the image's type give garbage. */
#include "signature/analyses.h"

#include "base/error.h"

#include <stdlib.h>

enum {
    DEEPEST_CALL = 32,
    IS_KNOWN = PIXELS_ANY + 1
};

typedef struct {
    const outline *program;
    unsigned char *of_parameter; /* by the declaration's number, with IS_KNOWN */
} analysis;

static unsigned functions_on(const analysis *found, const declaration *function, size_t index, unsigned depth);

static unsigned built_in_functions(const char *name)
{
    if (SPELLING_IS_ANY(name, "read_imagef", "write_imagef", "read_imageh", "write_imageh"))
        return PIXELS_FLOAT;
    if (SPELLING_IS_ANY(name, "read_imageui", "write_imageui"))
        return PIXELS_UNSIGNED;
    if (SPELLING_IS_ANY(name, "read_imagei", "write_imagei"))
        return PIXELS_SIGNED;
    return text_starts_with(name, "get_image_") ? 0 : PIXELS_ANY;
}

/* Of the image at `place`, which is known only if it is the whole of an argument. */
static unsigned functions_at(const analysis *found, uint32_t place, unsigned depth)
{
    const outline *program = found->program;
    if (!OUTLINE_IS_ANY(program, place - 1, "(", ",") || !OUTLINE_IS_ANY(program, place + 1, ")", ","))
        return PIXELS_ANY;
    size_t index = 0;
    uint32_t opening = place - 1;
    for (; opening > program->first && !outline_is(program, opening, "("); opening--) {
        index += outline_is(program, opening, ",");
        if (OUTLINE_IS_ANY(program, opening, ")", "]", "}"))
            opening = program->items[opening].partner;
    }
    const name_record *callee = outline_name(program, opening - 1);
    if (!callee->definition)
        return built_in_functions(outline_spelling(program, opening - 1));
    if (callee->is_overloaded || depth == DEEPEST_CALL)
        return PIXELS_ANY;
    return functions_on(found, &program->declarations[callee->definition], index, depth + 1);
}

static unsigned functions_on(const analysis *found, const declaration *function, size_t index, unsigned depth)
{
    const outline *program = found->program;
    const declaration *parameter = outline_parameter(program, function, index);
    if (!parameter)
        return PIXELS_ANY;
    unsigned char *known = &found->of_parameter[parameter - program->declarations];
    if (*known)
        return *known & PIXELS_ANY;
    *known = IS_KNOWN;
    for (uint32_t place = function->body; place < program->items[function->body].partner; place++) {
        if (outline_meaning(program, place) == parameter)
            *known |= (unsigned char)functions_at(found, place, depth);
    }
    return *known & PIXELS_ANY;
}

ferry_status pixels_read(const outline *program, signature_list *signatures)
{
    const analysis found = {program, calloc(program->declaration_count + 1, 1)};
    if (!found.of_parameter)
        return error_out_of_host_memory();
    for (size_t k = 0; k < signatures->count && !program->doubt; k++) {
        kernel_signature *kernel = &signatures->kernels[k];
        const declaration *defined = outline_find_kernel(program, kernel->name);
        for (size_t i = 0; defined && i < kernel->parameter_count; i++) {
            if (kernel->parameters[i].described.kind == FERRY_PARAMETER_IMAGE)
                kernel->parameters[i].pixel_functions = functions_on(&found, defined, i, 0);
        }
    }
    free(found.of_parameter);
    return FERRY_OK;
}

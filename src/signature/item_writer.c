#include "signature/item_writer.h"

static bool is_named_again(const outline *program, const declaration *defined)
{
    for (uint32_t place = program->first; place < program->end; place++) {
        if (place != defined->name && program->items[place].symbol == program->items[defined->name].symbol &&
            outline_meaning(program, place)->role == DECLARES_FUNCTION)
            return true;
    }
    return false;
}

void write_changing_kernels(const outline *program, const signature_list *signatures,
                            void (*change)(item_writer *state, const declaration *defined,
                                           const kernel_signature *kernel),
                            text *rewritten)
{
    item_writer state = {.program = program, .writer.code = rewritten};
    for (uint32_t place = program->first; place < program->end; place++) {
        const declaration *meant = outline_meaning(program, place);
        const bool defines = meant->body && meant->name == place;
        const kernel_signature *kernel = defines ? signatures_find(signatures, outline_spelling(program, place)) : NULL;
        if (kernel && !is_named_again(program, meant))
            change(&state, meant, kernel);
    }
    write_rest(&state);
}

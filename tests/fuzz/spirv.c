/* A SPIR-V module's declarations, and the signatures that launches would trust. */
#include "fuzz.h"
#include "program/build.h"
#include "signature/signature.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    spirv_module module;
    built_program built = {0};
    if (spirv_module_read(&module, (byte_span){data, size}) == FERRY_OK &&
        spirv_read_signatures(&module, &built.signatures) == FERRY_OK) {
        /* The cache's reader takes only signatures that make sense. */
        text contents = {0};
        byte_span binary = {"", 0};
        stored_program_format(&contents, &built, binary);
        built_program again = {0};
        HOLDS(stored_program_parse((byte_span){contents.characters, contents.length}, &again, &binary));
        built_free(&again);
        text_free(&contents);
    }
    built_free(&built);
    spirv_module_free(&module);
    return 0;
}

/* The program inside a cache entry, which the cache target cannot reach through the checksum. */
#include "fuzz.h"
#include "program/build.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    built_program built = {0};
    byte_span binary;
    if (stored_program_parse((byte_span){data, size}, &built, &binary)) {
        for (size_t i = 0; i < built.signatures.count; i++)
            HOLDS(signatures_find(&built.signatures, built.signatures.kernels[i].name) == &built.signatures.kernels[i]);

        text contents = {0};
        stored_program_format(&contents, &built, binary);
        built_program again = {0};
        HOLDS(stored_program_parse((byte_span){contents.characters, contents.length}, &again, &binary));
        HOLDS(again.signatures.count == built.signatures.count);
        built_free(&again);
        text_free(&contents);
    }
    built_free(&built);
    return 0;
}

/* What `ferry embed` wrote, up to the assembled source. */
#include "fuzz.h"
#include "source/source.h"
#include "source/spirv_module.h"

#include <string.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    const byte_span bytes = {data, size};
    bundle packed;
    if (bundle_parse(&packed, bytes) == FERRY_OK && !spirv_is_module(bytes)) {
        text again = {0};
        bundle_format(&packed, &again);
        HOLDS(again.length == size && memcmp(again.characters, data, size) == 0);
        text_free(&again);

        compiler_options options = {0};
        program_source source;
        source_assemble(&source, &(ferry_build_options){.binary = data, .binary_bytes = size}, &options);
        source_free(&source);
        options_free(&options);
    }
    bundle_free(&packed);
    return 0;
}

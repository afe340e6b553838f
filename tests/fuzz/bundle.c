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

        const ferry_build_options request = {.binary = data, .binary_bytes = size};
        source_files files;
        predefined known = {0};
        program_source source = {0};
        if (source_files_open(&files, &request) == FERRY_OK)
            source_assemble(&source, &files, &known);
        source_free(&source);
        predefined_free(&known);
        source_files_free(&files);
    }
    bundle_free(&packed);
    return 0;
}

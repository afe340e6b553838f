/* A cache entry is accepted only if it is, byte for byte, what would be written for its contents. */
#include "cache/cache.h"
#include "fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    const digest key = {{0}};
    byte_span contents;
    text entry = {0};
    if (cache_entry_parse((byte_span){data, size}, &key, &contents)) {
        cache_entry_format(&entry, &key, contents);
        HOLDS(entry.length == size && memcmp(entry.characters, data, size) == 0);
        text_free(&entry);
    }

    cache_entry_format(&entry, &key, (byte_span){data, size});
    HOLDS(cache_entry_parse((byte_span){entry.characters, entry.length}, &key, &contents));
    HOLDS(contents.count == size && memcmp(contents.bytes, data, size) == 0);
    text_free(&entry);
    return 0;
}

/* Options structs from programs that were built against another release. */
#include "base/error.h"
#include "base/numbers.h"

#include <string.h>

ferry_status ferry_read_options_at(ferry_site site, void *full, size_t full_size, const void *given)
{
    if (!given)
        return error_null(site, "the options struct");
    size_t given_size;
    memcpy(&given_size, given, sizeof given_size);
    const size_t larger_than_any_options = 4096;
    if (given_size < sizeof given_size || given_size > larger_than_any_options)
        return ferry_set_error_at(
            site, FERRY_ERR_INVALID,
            "the options' struct_size is %zu. Set it to the size of the struct, or use the macro.", given_size);

    const unsigned char *bytes = given;
    for (size_t i = full_size; i < given_size; i++) {
        if (bytes[i] != 0)
            return ferry_set_error_at(site, FERRY_ERR_UNSUPPORTED,
                                      "an option is set that Ferry %s does not have. Run with the release of the "
                                      "library that the program was built against, or a later one.",
                                      ferry_version());
    }
    memset(full, 0, full_size);
    memcpy(full, given, smaller(given_size, full_size));
    return FERRY_OK;
}

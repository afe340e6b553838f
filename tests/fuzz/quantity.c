/* An amount with a unit is refused and changes nothing, or is finite and not negative. A unit only scales. */
#include "cli/quantity.h"
#include "fuzz.h"

#include <math.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    char *input = string_of(data, size);
    double values[] = {[QUANTITY_NUMBER] = -1, [QUANTITY_BYTES] = -1, [QUANTITY_SECONDS] = -1};
    for (quantity_kind kind = QUANTITY_NUMBER; kind <= QUANTITY_SECONDS; kind++) {
        const bool is_read = quantity_read("--amount", input, kind, &values[kind]) == FERRY_OK;
        HOLDS(is_read ? isfinite(values[kind]) && values[kind] >= 0 : values[kind] == -1);
    }
    /* No unit suits both a number and a time, and 1024 is more than 1000. */
    if (values[QUANTITY_NUMBER] >= 0 && values[QUANTITY_SECONDS] >= 0)
        HOLDS(values[QUANTITY_SECONDS] == values[QUANTITY_NUMBER] && values[QUANTITY_BYTES] == values[QUANTITY_NUMBER]);
    if (values[QUANTITY_NUMBER] >= 0 && values[QUANTITY_BYTES] >= 0)
        HOLDS(values[QUANTITY_BYTES] >= values[QUANTITY_NUMBER]);
    free(input);
    return 0;
}

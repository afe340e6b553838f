/* A .npy file is refused, or gives an array that can be saved and read back. */
#include "cli/npy.h"
#include "fuzz.h"

static void check_round_trip(const array *values)
{
    size_t size = 0;
    unsigned char *header = npy_encode_header(values, &size);
    unsigned char *file = malloc(size + values->bytes);
    HOLDS(header && file);
    memcpy(file, header, size);
    memcpy(file + size, values->data, values->bytes);
    free(header);

    array again;
    HOLDS(npy_decode(file, size + values->bytes, &again) == FERRY_OK);
    HOLDS(again.type.kind == values->type.kind && again.type.bytes == values->type.bytes);
    HOLDS(again.shape.axes == values->shape.axes);
    HOLDS(memcmp(again.shape.lengths, values->shape.lengths, again.shape.axes * sizeof(size_t)) == 0);
    HOLDS(again.bytes == values->bytes && memcmp(again.data, values->data, again.bytes) == 0);
    array_free(&again);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    array values;
    if (npy_decode(copy_of(data, size), size, &values) == FERRY_OK) {
        HOLDS(values.bytes < size);
        check_round_trip(&values);
    }
    array_free(&values);
    return 0;
}

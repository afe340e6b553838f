/* Numbers on the command line: every type that takes a text reads the same value from it. */
#include "cli/number.h"
#include "fuzz.h"

#include <errno.h>

#define READ(input, type, to) (number_read_vector(input, type, 1, (unsigned char *)(to)) == FERRY_OK)

static void check_integers(const char *input)
{
    int64_t wide = 0;
    uint64_t natural = 0;
    int8_t narrow = 0;
    const bool is_wide = READ(input, FERRY_I64, &wide);
    const bool is_natural = READ(input, FERRY_U64, &natural);
    HOLDS(READ(input, FERRY_I8, &narrow) == (is_wide && wide >= INT8_MIN && wide <= INT8_MAX));
    HOLDS(!READ(input, FERRY_I8, &narrow) || narrow == wide);
    HOLDS(!is_wide || is_natural == (wide >= 0));
    HOLDS(!is_wide || !is_natural || natural == (uint64_t)wide);

    double real = 0;
    HOLDS(!is_wide || (READ(input, FERRY_F64, &real) && real == (double)wide));

    if (*input >= '1' && *input <= '9' && !input[strspn(input, "0123456789")]) {
        errno = 0;
        const unsigned long long expected = strtoull(input, NULL, 10);
        HOLDS(is_natural == (errno == 0));
        HOLDS(!is_natural || natural == expected);
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    char *input = string_of(data, size);
    (void)number_is_spelled(input);
    check_integers(input);
    for (ferry_type type = FERRY_I8; type <= FERRY_F64; type++) {
        unsigned char *lanes = malloc(3 * ferry_type_size(type));
        HOLDS(lanes != NULL);
        (void)number_read_vector(input, type, 3, lanes);
        free(lanes);
    }
    size_t sizes[3];
    size_t count = 0;
    HOLDS(number_read_sizes(input, 3, sizes, &count) != FERRY_OK || (count >= 1 && count <= 3));
    free(input);
    return 0;
}

/* Files that today's NumPy does not write: old ones, other programs' and damaged ones. arrays.py has the rest. */
#include "support/testing.h"

#include "cli/npy.h"
#include "cli/npy_header.h"

#include <stdlib.h>
#include <string.h>

#define RECORDS "[(('title', 'a'), '>i2', (2,)), ('', '|V1'), ('b', [('c', '>U1'), ('d', '>f8', (0,))], (2,))]"
#define RECORD_BYTES 13

static unsigned char file[512];

static size_t compose(const char *dictionary, size_t data_bytes)
{
    const size_t length = strlen(dictionary);
    memcpy(file, (unsigned char[]){0x93, 'N', 'U', 'M', 'P', 'Y', 1, 0, (unsigned char)length, 0}, 10);
    memcpy(file + 10, dictionary, length + 1);
    for (size_t i = 0; i < data_bytes; i++)
        file[10 + length + i] = (unsigned char)i;
    return 10 + length + data_bytes;
}

/* From a block of exactly that size, so that a sanitizer sees any read past the end. */
static ferry_status decode(size_t size, array *values)
{
    unsigned char *copy = malloc(size > 0 ? size : 1);
    if (!copy)
        abort();
    return npy_decode(memcpy(copy, file, size), size, values);
}

static ferry_status parse(const char *dictionary, size_t data_bytes)
{
    return npy_parse(file, compose(dictionary, data_bytes), &(npy_header){0});
}

TEST(headers_from_python_2_and_other_writers_are_read)
{
    const char *const dictionaries[] = {
        "{'descr': '<i2', 'fortran_order': False, 'shape': (2L, 3L), }  \n",
        "{\"shape\":(2,3,),\"fortran_order\":False,\"descr\":\"<i2\"}",
        "{u'descr': u'=i2',\n u'fortran_order': False, u'shape': (2, 3)}\n",
    };
    for (size_t i = 0; i < COUNT_OF(dictionaries); i++) {
        npy_header header;
        assert_ok(npy_parse(file, compose(dictionaries[i], 12), &header));
        assert_string_equal(dtype_name(header.type).text, "int16");
        assert_int_equal(header.shape.axes, 2);
        assert_memory_equal(header.shape.lengths, ((size_t[]){2, 3}), 2 * sizeof(size_t));
    }
}

TEST(a_header_that_cannot_be_trusted_is_refused)
{
    assert_error(parse("{'descr': '<f4', 'shape': ()}", 4), FERRY_ERR_INVALID, "damaged");
    assert_error(parse("{'descr': '<f4', 'fortran_order': False, 'shape': (), 'shape': ()}", 4), FERRY_ERR_INVALID,
                 "damaged");
    assert_error(parse("{'descr': '<f4', 'fortran_order': False, 'shape': (-1,)}", 4), FERRY_ERR_INVALID, "damaged");
    assert_error(parse("{'descr': '<f3', 'fortran_order': False, 'shape': ()}", 3), FERRY_ERR_INVALID, "dtype");
    assert_error(parse("{'descr': '<f4', 'fortran_order': False, 'shape': (4611686018427387905,)}", 4),
                 FERRY_ERR_INVALID, "too large");
    assert_error(parse("{'descr': '<f4', 'fortran_order': False, 'shape': ()}", 5), FERRY_ERR_INVALID, "4 bytes",
                 "5 follow");
}

TEST(the_limits_are_stated)
{
    memcpy(file, (unsigned char[]){0x93, 'N', 'U', 'M', 'P', 'Y', 2, 0, 1, 0, 16, 0}, 12);
    assert_error(npy_parse(file, 12, &(npy_header){0}), FERRY_ERR_INVALID, "1048577", "limit is 1048576");
    file[6] = 4;
    assert_error(npy_parse(file, 12, &(npy_header){0}), FERRY_ERR_INVALID, "version is 4.0");

    char nested[256] = "{'descr':";
    for (int depth = 0; depth <= NPY_MAX_NESTING; depth++)
        memcpy(nested + strlen(nested), "[('',", sizeof "[('',");
    assert_error(parse(nested, 0), FERRY_ERR_INVALID, "nested too deeply");
}

TEST(every_shortened_file_is_refused)
{
    const size_t size = compose("{'descr': " RECORDS ", 'fortran_order': True, 'shape': (2, 2)}", 4UL * RECORD_BYTES);
    for (size_t kept = 0; kept <= size; kept++) {
        array values;
        assert_int_equal(decode(kept, &values), kept == size ? FERRY_OK : FERRY_ERR_INVALID);
        array_free(&values);
    }
}

static void check_round_trip(const array *values)
{
    size_t size = 0;
    unsigned char *header = npy_encode_header(values, &size);
    assert_int_equal(size % 64, 0);
    memcpy(file, header, size);
    memcpy(file + size, values->data, values->bytes);
    free(header);

    array again;
    assert_ok(decode(size + values->bytes, &again));
    assert_int_equal(again.bytes, values->bytes);
    assert_int_equal(memcmp(again.data, values->data, values->bytes), 0);
    assert_string_equal(again.descr, values->descr);
    array_free(&again);
}

TEST(a_changed_header_is_refused_or_can_be_written_again)
{
    static const char replacements[] = "0129'\"\\()[]{},:<>|VUSfc L\n\xff";
    uint64_t seed = 1;
    size_t accepted = 0;
    for (int round = 0; round < 50000; round++) {
        const size_t data_bytes = 4UL * RECORD_BYTES;
        const size_t size = compose("{'descr': " RECORDS ", 'fortran_order': True, 'shape': (2, 2)}", data_bytes);
        for (int change = round % 3; change >= 0; change--)
            file[next_random(&seed) % (size - data_bytes)] =
                (unsigned char)replacements[next_random(&seed) % sizeof replacements];
        array values;
        if (decode(size, &values) == FERRY_OK) {
            accepted++;
            check_round_trip(&values);
        }
        array_free(&values);
    }
    assert_in_range(accepted, 1000, 25000);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(headers_from_python_2_and_other_writers_are_read),
        cmocka_unit_test(a_header_that_cannot_be_trusted_is_refused),
        cmocka_unit_test(the_limits_are_stated),
        cmocka_unit_test(every_shortened_file_is_refused),
        cmocka_unit_test(a_changed_header_is_refused_or_can_be_written_again),
    };
    return RUN_TESTS(tests);
}

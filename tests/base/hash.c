#include "base/hash.h"
#include "support/testing.h"

static unsigned char message[1000];

static int fill_message(void **state)
{
    (void)state;
    for (size_t i = 0; i < sizeof message; i++)
        message[i] = (unsigned char)(i % 251);
    return 0;
}

static void check(digest value, const char *expected)
{
    assert_string_equal(hash_in_hex(&value).digits, expected);
}

/* The answers are those of Python's hashlib.blake2b. */
static const char of_all[] = "b372d0608f720c8c3dd41e9c8eecb10143b41abe520b616607e754bf79c08331";

TEST(results_match_another_implementation)
{
    check(hash_of(message, 0), "0e5751c026e543b2e8ab2eb06099daa1d1e5df47778f7787faab45cdf12fe3a8");
    check(hash_of(message, 3), "3d8c3d594928271f44aad7a04b177154806867bcf918e1549c0bc16f9da2b09b");
    check(hash_of(message, 128), "c3582f71ebb2be66fa5dd750f80baae97554f3b015663c8be377cfcb2488c1d1");
    check(hash_of(message, 129), "f7f3c46ba2564ff4c4c162da1f5b605f9f1c4aa6a20652a9f9a337c1a2f5b9c9");
    check(hash_of(message, sizeof message), of_all);
}

TEST(a_message_may_be_split_anywhere)
{
    for (size_t split = 0; split <= sizeof message; split++) {
        hasher hash = hash_start();
        hash_add(&hash, message, split);
        hash_add(&hash, message + split, sizeof message - split);
        check(hash_finish(&hash), of_all);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup(results_match_another_implementation, fill_message),
        cmocka_unit_test_setup(a_message_may_be_split_anywhere, fill_message),
    };
    return RUN_TESTS(tests);
}

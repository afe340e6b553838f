/* An empty working directory for one test, as CMocka's setup and teardown. */
#ifndef FERRY_TESTS_SCRATCH_H
#define FERRY_TESTS_SCRATCH_H

#include <stddef.h>

int enter_scratch(void **state);
int leave_scratch(void **state);
#define scratch_test(name) cmocka_unit_test_setup_teardown(name, enter_scratch, leave_scratch)

/* Each makes the folders on the way. */
void write_bytes(const char *path, const void *bytes, size_t count);
void write_text(const char *path, const char *characters);

#endif

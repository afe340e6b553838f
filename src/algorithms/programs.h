/* The library's programs on one device, and the results on them. Both stay until the device closes, and results are
 * remembered for the device and its driver. */
#ifndef FERRY_ALGORITHMS_PROGRAMS_H
#define FERRY_ALGORITHMS_PROGRAMS_H

#include "algorithms/job.h"

/* What tells one program from another. None is NULL. */
typedef struct {
    const char *file;    /* in cl/kernels/ */
    const char *options; /* words between spaces */
    const char *header;  /* functions that come before every definition, and so see none */
    const char *macros;  /* #define lines that follow the options */
} program_recipe;

typedef struct program_entry program_entry;

/* Finds or adds it, and builds nothing. NULL, with the error set, if the host is out of memory. */
program_entry *programs_find(library *state, const program_recipe *recipe);
const program_recipe *programs_recipe(const program_entry *entry);

/* Compiles it on first need. NULL, with the error set, on failure. */
ferry_program *programs_build(const job *work, program_entry *entry);
/* Whether the header compiles by itself. Otherwise the error has the compiler's log. */
ferry_status programs_check_header(const job *work, const program_entry *entry);

/* A result is TEST_PASSED, or else the rest of a sentence that starts with the program's name. */
#define TEST_PASSED "is right"
enum {
    TEST_RESULT_BYTES = 160
};

/* NULL if there is none yet. `path` is as in self_test_hints. */
const char *programs_test_result(library *state, program_entry *entry, unsigned path);
/* The first result stands. One that cannot be stored is found again, so this never fails, but it may set the error. */
void programs_record(library *state, program_entry *entry, unsigned path, const char *result);
void programs_record_unbuilt(library *state, program_entry *entry);

void programs_release_all(library *state);

#endif

/* Keeps a program that the driver has miscompiled away from the caller's data. */
#ifndef FERRY_ALGORITHMS_TESTED_PROGRAM_H
#define FERRY_ALGORITHMS_TESTED_PROGRAM_H

#include "algorithms/programs.h"

/* The program, once it has passed its self-test, now or in an earlier run. Otherwise NULL, with the error set, and the
 * job is JOB_REJECTED if another family might do better.
 *
 * If the device is too busy to run the self-test, this returns the program at once, and the job's stream waits for the
 * result instead. */
ferry_program *tested_program_build(job *work, program_entry *entry, const self_test_hints *hints);

/* Clears a rejection, for a call that has a second program in the same family. Returns the first program if it did not
 * compile. Pass that to tested_program_end_fallback after trying the second. */
program_entry *tested_program_fall_back(job *work);
void tested_program_end_fallback(job *work, program_entry *unbuilt);

void tested_program_release_all(library *state);

#endif

/* Keeps a program that the driver has miscompiled away from the caller's data. */
#ifndef FERRY_ALGORITHMS_VERDICT_H
#define FERRY_ALGORITHMS_VERDICT_H

#include "algorithms/programs.h"

/* The program, once it has proved itself, now or in an earlier run. Otherwise NULL, with the error set, and the job is
 * JOB_REJECTED if another family might do better.
 *
 * If the device is too busy to run the proof, this returns the program at once, and the job's stream waits for the
 * verdict in its place. */
ferry_program *verdict_admit(job *work, program_entry *entry, const proof_hints *hints);

/* Takes back a rejection, for a call that has another program in the same family. What it returns goes to the second,
 * once that other program has been asked for. */
program_entry *verdict_pass_over(job *work);
void verdict_blame_passed_over(job *work, program_entry *unbuilt);

void verdict_release_all(library *state);

#endif

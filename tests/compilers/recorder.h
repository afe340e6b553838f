/* Takes the place of building and launching, and writes down what the library asks for. No kernel runs.
 *
 * Each program gets a numbered folder with source.cl, the headers that were given with it, and `options`. The file
 * `launches` has a line for each launch: the folder, the kernel, "hot" or "cold", and the workload, between tabs. */
#ifndef FERRY_TESTS_COMPILERS_RECORDER_H
#define FERRY_TESTS_COMPILERS_RECORDER_H

#include <stdbool.h>

/* `folder` must exist, and its name stay alive. */
void recorder_start(const char *folder);
/* Names the launches that follow. A hot kernel is one whose speed users depend on, so it must not spill. */
void recorder_workload(bool is_hot, const char *format, ...) __attribute__((format(printf, 2, 3)));

#endif

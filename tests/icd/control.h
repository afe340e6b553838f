/* Controls the strict driver, an OpenCL driver for tests that behaves as awkwardly as the specification allows and
 * reports undefined use. docs/contributing.md describes it. Every function may be called from any thread. */
#ifndef FERRY_TESTS_ICD_CONTROL_H
#define FERRY_TESTS_ICD_CONTROL_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#pragma GCC visibility push(default)

/* The exit status of a process that ends with a report which strict_take_reports has not returned. */
#define STRICT_EXIT_STATUS 86

/* Makes this driver the process's only one, showing `devices` (as STRICT_ICD_DEVICES), and clears the variables that
 * choose or change Ferry's device. Call it before any use of OpenCL. Exits with 77 if there is no pocl. */
void strict_select(const char *devices);

/* The compiler reads `wrong` wherever the source has `right`, in each program that has `only_in`, if that is set. */
typedef struct {
    const char *only_in, *right, *wrong;
} strict_miscompile;

typedef struct {
    /* The call with this number, from 1, fails. A failed clFinish also loses the device, as the only failure of it
     * that drivers have. Releases are not counted and never fail. */
    uint64_t fail_call;
    const char *only_calls_to; /* such as "clFlush": no other call is counted */
    bool keep_failing;         /* so do all the counted calls after it */
    uint64_t lose_at_command;  /* the device is lost when it reaches the command with this number, from 1 */
    bool refuse_pinning;
    bool reject_binaries;
    const char *driver_version; /* binaries of another version are rejected */
    size_t free_memory;         /* all that other programs have left of each device */
    strict_miscompile miscompile;
} strict_faults;

/* Replaces the faults and restarts the counts of calls, commands and builds. The strings must stay alive. */
void strict_set_faults(strict_faults wanted);

/* Ends the unfinished and the later commands of every present context with an error. New contexts work. */
void strict_lose_devices(void);

/* While paused, no command starts. */
void strict_pause(bool paused);

/* While occupied, as by a kernel that fills the device, no launch or fill starts. Copies go on. */
void strict_occupy(bool occupied);

/* Restarts the sequence that orders independent queues. */
void strict_seed(uint64_t seed);

typedef struct {
    size_t contexts, queues, buffers, programs, kernels, events, samplers; /* that the program has yet to release */
    size_t objects;                                                        /* their sum */
    size_t device_bytes, pinned_bytes;
    size_t unfinished_commands;

    /* Since strict_set_faults. */
    uint64_t calls, commands, launches, source_builds, binary_builds, miscompiles, peer_copies;
    const char *failed_call; /* the first that was made to fail, or NULL */
} strict_counts;

strict_counts strict_count(void);

/* Whether an unfinished command reads or writes some of this host memory. */
bool strict_uses_memory(const void *host, size_t bytes);

/* The reports of undefined or invalid use since the last call, a line each, or "". Valid until the next call. */
const char *strict_take_reports(void);

#pragma GCC visibility pop

#endif

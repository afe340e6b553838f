/* Work that a driver may crash or hang runs in a subprocess, started as `ferry COMMAND --subprocess WORD...`.
 * The subprocess reports in marked lines, since drivers write to the same output. */
#ifndef FERRY_CLI_SUBPROCESS_H
#define FERRY_CLI_SUBPROCESS_H

#include "failure.h"
#include "os/machine.h"

#define SUBPROCESS_OPTION "subprocess"
#define SUBPROCESS_FLAG "--subprocess"

typedef struct subprocess {
    const char *const *arguments; /* from the command's name on, ending in NULL */
    const char *const *settings;  /* as in os_child */
    double timeout_seconds;       /* from one report to the next */
    void (*on_report)(const char *key, const char *value, void *context);
    void *context;
} subprocess;

typedef enum subprocess_end {
    SUBPROCESS_DONE,
    SUBPROCESS_FAILED, /* it returned a failure */
    SUBPROCESS_DIED    /* it crashed, hung or was ended by a driver */
} subprocess_end;

typedef struct subprocess_result {
    subprocess_end end;
    ferry_status status; /* of one that failed */
    os_words message;    /* its error, or such as "crashed (Segmentation fault) while it listed its devices" */
} subprocess_result;

subprocess_result subprocess_run(const subprocess *task);

/* Reads --timeout. With no input, `*seconds` is left alone. */
ferry_status subprocess_read_timeout(const char *input, double *seconds);

/* The rest is for the subprocess. */
void subprocess_report(const char *key, const char *format, ...) FERRY_PRINTF_(2);

/* Reports what the subprocess is about to do, as a phrase that can follow "crashed" in a message. */
void subprocess_step(const char *doing);

/* Reports the outcome. Returns FERRY_OK, so that any other exit is a driver's doing. */
ferry_status subprocess_finish(ferry_status outcome);

#endif
